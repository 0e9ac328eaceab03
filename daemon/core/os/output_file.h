/* A file that appears whole or not at all. Only one may be open at a time. */
#ifndef FRAMEWATCH_OUTPUT_FILE_H
#define FRAMEWATCH_OUTPUT_FILE_H

#include "fault.h"

#include <stdio.h>

typedef struct {
    FILE *file;
    const char *path;
    char *target; /* the path without links; null for a pipe or a device, which is written as is */
    char *draft;  /* written beside it, and renamed */
} output_file;

/* "-" is standard output. Refuses to replace `input_path`, which may be "-" or null. */
bool output_file_open(output_file *self, const char *path, const char *input_path, fault *error);
/* Puts the file in place if `keep` is true, and otherwise returns false with `error` untouched. */
bool output_file_close(output_file *self, bool keep, fault *error);

#endif
