/* A symbol_table as compressed bytes, for the store, the session file and the symbolizer. */
#ifndef FRAMEWATCH_NAMES_CODEC_H
#define FRAMEWATCH_NAMES_CODEC_H

#include "buffer.h"
#include "symbol_table.h"

enum {
    NAMES_FIRST_BYTE = 'N',     /* no block of frames starts with it */
    NAMES_MAX_PER_ADDRESS = 64, /* calls inlined into one another */
};

/* Appends the table. docs/storage.md gives the layout. */
void names_encode(const symbol_table *table, buffer *out);
/* Adds to `table`. An address or a module that it has already takes the new names or problem. The
 * bytes may come from anywhere. */
bool names_decode(const void *bytes, size_t length, symbol_table *table, fault *error);

#endif
