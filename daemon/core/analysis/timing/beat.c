#include "beat.h"

#include "alloc.h"
#include "distribution.h"

#include <math.h>

/* The rest may be unrelated spikes, each of which breaks one gap in two. */
static const double ON_BEAT_SHARE = 0.75;
/* A timer's period in frames wanders with the frame rate. */
static const double TIMER_TOLERANCE = 0.1;

/* Two gaps agree this well by chance about once in fifty times. */
static const double PUNCTUAL_TOLERANCE = 0.01;

/* How the gaps between sightings agree with the usual one. */
typedef struct {
    double usual;
    double whole_share; /* of gaps that are an exact multiple of it */
    double near_share;
    double near_mean;
    double near_scatter; /* the mean distance of those near it, as a share of it */
} gap_agreement;

static gap_agreement compare_gaps(const int64_t *sightings, size_t count) {
    size_t gap_count = count - 1;
    double *gaps = alloc_zeroed(gap_count, sizeof *gaps);
    for (size_t i = 0; i < gap_count; i++) {
        gaps[i] = (double)(sightings[i + 1] - sightings[i]);
    }
    double usual = percentile_of(gaps, gap_count, 40), whole = 0, near = 0, sum = 0, off = 0;
    for (size_t i = 0; i < gap_count; i++) {
        whole += fmod(gaps[i], usual) == 0;
        if (fabs(gaps[i] - usual) <= TIMER_TOLERANCE * usual) {
            near++;
            sum += gaps[i];
            off += fabs(gaps[i] - usual);
        }
    }
    free(gaps);
    return (gap_agreement){usual, whole / (double)gap_count, near / (double)gap_count, sum / near,
                           off / near / usual};
}

beat beat_find(const int64_t *numbers, size_t count) {
    if (count < BEAT_LEAST_SIGHTINGS) {
        return (beat){0};
    }
    gap_agreement gaps = compare_gaps(numbers, count);
    if (gaps.usual < 2 || fmax(gaps.whole_share, gaps.near_share) < ON_BEAT_SHARE) {
        return (beat){0};
    }
    return (beat){(int64_t)gaps.usual, gaps.whole_share >= ON_BEAT_SHARE};
}

time_beat time_beat_find(const int64_t *times_us, size_t count) {
    if (count < BEAT_LEAST_SIGHTINGS - 1) {
        return (time_beat){NAN, false};
    }
    gap_agreement gaps = compare_gaps(times_us, count);
    bool punctual = gaps.near_scatter <= PUNCTUAL_TOLERANCE;
    if (gaps.near_share < ON_BEAT_SHARE || (count < BEAT_LEAST_SIGHTINGS && !punctual)) {
        return (time_beat){NAN, false};
    }
    return (time_beat){gaps.near_mean, punctual};
}
