#include "pacing.h"

#include <math.h>

/* A hitch is long enough to miss a refresh by a visible margin. */
static const double HITCH_BUDGETS = 1.5;
/* With vsync the middle half of the frames stays this near the budget... */
static const double VSYNC_SPREAD = 0.10;
/* ...and jitter reaches this far without a refresh being missed. */
static const double VSYNC_SLOW_BUDGETS = 1.35;
/* A P95 this far over is more than noise around a budget that is only just met. */
static const double WELL_OVER_BUDGETS = 1.1;
/* About one a minute, with slack so that a hitch each 60 s is not on the edge. */
static const double SPIKES_HITCHES_PER_MINUTE = 0.9;

static pattern find_pattern(const distribution *frame_us, const pacing *judged) {
    if (distribution_percentile(frame_us, 50) > judged->slow_us) {
        return PATTERN_SUSTAINED;
    }
    double well_over_us = fmax(judged->slow_us, WELL_OVER_BUDGETS * judged->budget_us);
    if (distribution_percentile(frame_us, 95) > well_over_us) {
        return PATTERN_INTERMITTENT;
    }
    double minutes = frame_us->sum / 60e6;
    bool recur = (double)judged->hitches >= SPIKES_HITCHES_PER_MINUTE * minutes;
    return judged->hitches > 0 && recur ? PATTERN_SPIKES : PATTERN_HEALTHY;
}

pacing pacing_judge(const distribution *frame_us, double budget_us) {
    pacing judged = {.budget_us = budget_us};
    judged.vsync = distribution_percentile(frame_us, 25) >= (1 - VSYNC_SPREAD) * budget_us &&
                   distribution_percentile(frame_us, 75) <= (1 + VSYNC_SPREAD) * budget_us;
    /* Frames are whole microseconds, so a frame that equals its limit must not pass it by the
     * limit's rounding error. */
    judged.slow_us = rint(judged.vsync ? VSYNC_SLOW_BUDGETS * budget_us : budget_us);
    judged.hitch_us = rint(HITCH_BUDGETS * budget_us);
    judged.slow_frames = distribution_above(frame_us, judged.slow_us).count;
    judged.hitches = distribution_above(frame_us, judged.hitch_us).count;
    judged.pattern = find_pattern(frame_us, &judged);
    return judged;
}

const char *pattern_name(pattern which) {
    static const char *const NAMES[] = {[PATTERN_HEALTHY] = "healthy",
                                        [PATTERN_SPIKES] = "spikes",
                                        [PATTERN_INTERMITTENT] = "intermittent",
                                        [PATTERN_SUSTAINED] = "sustained"};
    return NAMES[which];
}
