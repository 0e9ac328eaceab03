/* What the collector cost each frame. Unless the runtime reports it, that is the frame's jump in
 * work, less whatever the game's own spikes explain better. */
#ifndef FRAMEWATCH_PAUSES_H
#define FRAMEWATCH_PAUSES_H

#include "collections.h"

/* A time for each row, which the caller frees. With no way to see collections, it holds the spikes
 * that heavy allocation makes suspect. Sets `pause_unknown` in each collection. */
double *pauses_estimate(const workload *load, collections *found);

/* The longest that a collector could work on a heap of this size. */
double pauses_longest_us(double heap_bytes);

/* The working part of the frame that jumped most in this row. */
const frame_part *part_that_jumped(const workload *load, size_t row);

#endif
