/* Picks one stream of frames out of a file that may interleave several, as --stream asks. */
#ifndef FRAMEWATCH_STREAM_CHOICE_H
#define FRAMEWATCH_STREAM_CHOICE_H

#include "source_info.h"
#include "span.h"

#include <stdint.h>

typedef struct {
    span process; /* null bytes in a format that has no streams */
    span swap_chain;
    span app;
} stream_key;

typedef struct {
    buffer process; /* as the file spells them */
    buffer swap_chain;
    char *app;
    bool fits;
    int64_t rows;
    int64_t first_line;
} stream;

/* Zeroed but for `wanted`. */
typedef struct {
    const char *wanted; /* PID[:SWAPCHAIN], an application's name, or null for any */
    stream *streams;
    size_t count;
    size_t fitting;
    size_t latest;
} stream_choice;

/* Whether a row is no stream's, as one of totals or units that a spreadsheet added. */
bool stream_choice_is_summary(const stream_choice *self, const stream_key *key);
/* Counts a row, and says whether to keep it. */
bool stream_choice_offer(stream_choice *self, const stream_key *key, int64_t line, bool *keep,
                         fault *error);
/* After the last row: puts the one stream that fits in `info`, or fails with a list to choose from.
 */
bool stream_choice_settle(stream_choice *self, source_info *info, fault *error);
void stream_choice_free(stream_choice *self);

#endif
