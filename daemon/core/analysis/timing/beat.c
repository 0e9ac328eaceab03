#include "beat.h"

#include "alloc.h"
#include "distribution.h"

#include <math.h>

/* The rest may be unrelated spikes, each of which breaks one gap in two. */
static const double ON_BEAT_SHARE = 0.75;
/* A timer's period in frames wanders with the frame rate. */
static const double TIMER_TOLERANCE = 0.1;

beat beat_find(const int64_t *numbers, size_t count) {
    if (count < BEAT_LEAST_SIGHTINGS) {
        return (beat){0};
    }
    size_t gap_count = count - 1;
    double *gaps = alloc_zeroed(gap_count, sizeof *gaps);
    for (size_t i = 0; i < gap_count; i++) {
        gaps[i] = (double)(numbers[i + 1] - numbers[i]);
    }
    double period = percentile_of(gaps, gap_count, 40);
    double exact = 0;
    double near = 0;
    for (size_t i = 0; i < gap_count; i++) {
        exact += fmod(gaps[i], period) == 0;
        near += fabs(gaps[i] - period) <= TIMER_TOLERANCE * period;
    }
    free(gaps);
    double needed = ON_BEAT_SHARE * (double)gap_count;
    if (period < 2 || fmax(exact, near) < needed) {
        return (beat){0};
    }
    return (beat){(int64_t)period, exact >= needed};
}
