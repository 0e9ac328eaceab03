/* Frames as compact bytes, for the store and the session file. docs/storage.md gives the layout. */
#ifndef FRAMEWATCH_BLOCK_H
#define FRAMEWATCH_BLOCK_H

#include "buffer.h"
#include "frames.h"

enum {
    BLOCK_MAX_ROWS = 16384,
    BLOCK_MAX_SERIES = 1024,
};

typedef enum {
    BLOCK_PLAIN, /* quick, for frames that will soon be merged with others */
    BLOCK_COMPRESSED,
} block_packing;

/* A session file has blocks of its own version. */
typedef enum {
    FORMAT_V1 = 1, /* a fixed layout, which is all that release 0.1.0 reads */
    FORMAT_V2,     /* tagged parts */
    FORMAT_NEWEST = FORMAT_V2,
} format_version;

/* Appends the block to `out`. Roles are not kept, nor what that version has no room for. */
void block_encode(const frames *set, format_version version, block_packing packing, buffer *out);

/* Replaces the contents of `set`, from any version. The bytes may come from anywhere: whatever
 * decodes keeps every rule of frames.h. */
bool block_decode(const void *bytes, size_t length, frames *set, fault *error);

#endif
