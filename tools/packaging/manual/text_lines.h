/* A text file as its lines. */
#ifndef FRAMEWATCH_TEXT_LINES_H
#define FRAMEWATCH_TEXT_LINES_H

#include "fault.h"

#include <stddef.h>

typedef struct {
    char **items; /* without their line breaks */
    size_t count;
} text_lines;

/* Free the result either way. */
bool text_lines_read(const char *path, text_lines *out, fault *error);
void text_lines_free(text_lines *self);

#endif
