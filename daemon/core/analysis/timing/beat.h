/* Whether something recurs, every so many frames or every so many seconds. */
#ifndef FRAMEWATCH_BEAT_H
#define FRAMEWATCH_BEAT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Three equal gaps seldom happen by chance. */
enum {
    BEAT_LEAST_SIGHTINGS = 4
};

typedef struct {
    int64_t frames; /* 0 if it is irregular */
    bool exact;     /* counted in frames, as opposed to a timer that lands near them */
} beat;

/* `numbers` are the rising frame numbers at which it was seen. Some beats may be missing. */
beat beat_find(const int64_t *numbers, size_t count);

typedef struct {
    double period_us; /* unknown if it is irregular */
    bool punctual;    /* as a timer is: the gaps agree within about a hundredth */
} time_beat;

/* The same for the rising times at which it was seen. Three will do, if they are punctual. */
time_beat time_beat_find(const int64_t *times_us, size_t count);

#endif
