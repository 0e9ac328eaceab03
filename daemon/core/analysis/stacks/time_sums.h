/* The sampled time of some frames, summed for each function, place and state. A function's time
 * includes what it called, and counts once however deeply it recursed. Waits are left out. */
#ifndef FRAMEWATCH_TIME_SUMS_H
#define FRAMEWATCH_TIME_SUMS_H

#include "stack_study.h"

#define ANY_PHASE SIZE_MAX

/* Which samples count. */
typedef struct {
    bool of_scripts;
    size_t phase; /* or ANY_PHASE. A sample that does not say its phase counts in each */
    bool trusts_unsure;
} sample_filter;

bool filter_takes(const sample_filter *filter, const profile_sample *sample);

/* Sums over all the frames, not means. */
typedef struct {
    double us;
    double count;
    const profile_sample *last; /* the sample that was last added */
} sampled_time;

typedef struct {
    const profile *samples;
    double frames;
    sampled_time all;
    sampled_time by_state[SAMPLE_STATES];
    sampled_time *by_function;
    sampled_time *by_place;
    size_t *seen_places; /* those with any time, so that small sums are quick to clear */
    size_t seen_count;
} time_sums;

time_sums time_sums_new(const profile *samples);
void time_sums_free(time_sums *self);

/* Replaces what it held. It takes time in proportion to the frames' samples. */
void time_sums_of_frames(time_sums *self, const kept_frame *kept, size_t count,
                         const sample_filter *filter);

#endif
