/* Reads a capture file, in any format of docs/formats.md, as a source of frames. */
#ifndef FRAMEWATCH_CAPTURE_H
#define FRAMEWATCH_CAPTURE_H

#include "catalog.h"

#include <stdio.h>

/* The format is told from the content, and the whole file is checked. "-" is standard input.
 * `options` may be null. */
source *capture_open(const char *path, const file_options *options, fault *error);

/* The same for an open file, which need not be seekable and is left open. */
source *capture_read(FILE *file, const char *path, const file_options *options, fault *error);

#endif
