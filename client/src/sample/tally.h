/* Adds up one frame's samples in fixed memory, however long the frame lasts.
 *
 * Equal samples are merged. When every place is taken, a new sample shares the lightest one: the
 * weights add up, and a draw by weight decides whose stack stays. So 3 ms that meet 9 ms become
 * 12 ms, under the new stack one time in four. No time is lost, and on average each function gets
 * its true share. Scripts' samples cover the same time as the others, so they have places apart. */
#ifndef FRAMEWATCH_TALLY_H
#define FRAMEWATCH_TALLY_H

#include "stack_store.h"

/* `dice` is the state of a generator, and may start as anything. */
void fwi_tally_add(kept_samples *tally, const kept_sample *sample, uint64_t *dice);

/* From 0 to limit - 1. */
static inline uint64_t roll_below(uint64_t *dice, uint64_t limit) {
    *dice = *dice * 6364136223846793005U + 1442695040888963407U; /* Knuth's constants */
    return (*dice >> 16) % limit;
}

#endif
