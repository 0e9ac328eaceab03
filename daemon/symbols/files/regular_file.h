/* Opens a path only if it is a regular file. Opening a pipe would block, and a device may act on
 * it. */
#ifndef FRAMEWATCH_REGULAR_FILE_H
#define FRAMEWATCH_REGULAR_FILE_H

#include "fault.h"

#include <stddef.h>
#include <stdint.h>

/* A zeroed one is closed. */
typedef struct {
    bool is_open;
    int descriptor;
    int64_t bytes;
    int64_t written_unix_us;
    int64_t changed_unix_us; /* also by a rename or a removal, and no program can set it back */
} regular_file;

/* The fault has only the cause, such as "permission denied". */
bool regular_file_open(regular_file *self, const char *path, fault *error);
/* Takes over a descriptor. */
bool regular_file_adopt(regular_file *self, int descriptor, fault *error);
/* False unless it has all `length` bytes. */
bool regular_file_read(const regular_file *self, int64_t at, void *bytes, size_t length);
void regular_file_close(regular_file *self);

#endif
