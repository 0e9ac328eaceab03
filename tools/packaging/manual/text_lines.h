/* A text file as its lines. */
#ifndef FRAMEWATCH_TEXT_LINES_H
#define FRAMEWATCH_TEXT_LINES_H

#include "fault.h"
#include "text_list.h"

/* Without their line breaks. Free the result either way. */
bool text_lines_read(const char *path, text_list *out, fault *error);

#endif
