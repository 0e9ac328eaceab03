/* A source of frames: a stored session, a live one or a file. Commands know only this interface. */
#ifndef FRAMEWATCH_SOURCE_H
#define FRAMEWATCH_SOURCE_H

#include "fault.h"
#include "frames.h"
#include "source_info.h"
#include "symbol_table.h"

/* Receives frames a block at a time, in order. The block is only lent. False stops the scan. */
typedef bool (*frames_visitor)(void *context, const frames *block, fault *error);

/* The visitor that appends each block to the `frames` that is its context. */
bool frames_gather(void *set, const frames *block, fault *error);

typedef struct source source;

struct source {
    source_info info;
    /* Visits exactly the frames and events within `range`. */
    bool (*scan)(source *self, frame_range range, frames_visitor visit, void *context,
                 fault *error);
    /* The number of the first frame that starts at `time_us` or later, else `info.range.end`. */
    bool (*frame_at)(source *self, int64_t time_us, int64_t *number, fault *error);
    /* Frees what the implementation added; source_close() frees the info and the struct. */
    void (*release)(source *self);
    /* Names those of the table's addresses that it can. Null if it has no names. */
    void (*name_addresses)(source *self, symbol_table *wanted);
};

/* A source over frames in memory. It takes over both arguments and leaves them empty. It works
 * out the info's range, counts and duration. */
source *source_from_frames(source_info *info, frames *set);

/* Appends the frames within `range` to `set`. */
bool source_load(source *from, frame_range range, frames *set, fault *error);

/* Calls `name_addresses`, if the source has it. */
void source_name_addresses(source *from, symbol_table *wanted);

/* Accepts null. */
void source_close(source *self);

#endif
