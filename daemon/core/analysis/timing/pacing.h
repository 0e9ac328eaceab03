/* Frame times against their budget: which are slow, which are hitches, and their pattern. */
#ifndef FRAMEWATCH_PACING_H
#define FRAMEWATCH_PACING_H

#include "distribution.h"

#include <stdbool.h>

typedef enum {
    PATTERN_HEALTHY,
    PATTERN_SPIKES,
    PATTERN_INTERMITTENT,
    PATTERN_SUSTAINED,
} pattern;

typedef struct {
    double budget_us;
    bool vsync;      /* the frames are locked to the budget, and jitter around it */
    double slow_us;  /* a frame above this is slow */
    double hitch_us; /* a frame above this is a hitch */
    int64_t slow_frames;
    int64_t hitches;
    pattern pattern;
} pacing;

pacing pacing_judge(const distribution *frame_us, double budget_us);
const char *pattern_name(pattern which);

#endif
