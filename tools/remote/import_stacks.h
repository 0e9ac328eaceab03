/* A source's stack samples as the stacks of a batch. Their calls take the source's names with them,
 * so the daemon needs no symbols. */
#ifndef FRAMEWATCH_IMPORT_STACKS_H
#define FRAMEWATCH_IMPORT_STACKS_H

#include "frame_samples.h"
#include "source.h"
#include "wire.h"

/* A zeroed one is empty. What it gives a batch lasts until it is next used. */
typedef struct {
    frame_samples *held; /* the frames that the wire's texts point into */
    size_t held_count;
    wire_module modules[WIRE_MAX_MODULES];
    char build_ids[WIRE_MAX_MODULES][WIRE_MAX_BUILD_ID_BYTES];
    wire_call calls[WIRE_MAX_CALLS];
    wire_sampled_frame frames[WIRE_MAX_SAMPLED_FRAMES];
    wire_sample *open_samples;
    numbering module_numbers;
    numbering call_numbers;
    size_t frame_count;
    size_t text_bytes;
} import_stacks;

void import_stacks_clear(import_stacks *self);

/* Adds the block's EVENT_SAMPLES to `named`, with the source's names written into them. */
void import_stacks_name(source *from, const frames *block, event_list *named);

/* Each of these returns false if the batch is then past a limit. */

/* Sets the batch's stacks from `count` events. The source's frames from `least` on are numbered
 * `shift` higher on the wire, and samples of earlier frames are left out. */
bool import_stacks_fill(import_stacks *self, const frame_event *events, size_t count, int64_t least,
                        int64_t shift, wire_batch *batch);
/* Adds the samples of the source's hang. */
bool import_stacks_add_hang(import_stacks *self, source *from, wire_batch *batch);

#endif
