/* A frame of 17.0 ms against a budget of 16.7 is jitter in one game and a late frame in another.
 * So the loop is recognised first, and the limit follows from it. The first that fits wins:
 *
 *   1. Uneven. Ticks of 31 and 61 ms against a budget of 50: the short make up for the long, so
 *      that every 20 of them take a second. Slow is well past the usual long one, at 79 ms.
 *   2. Locked. Frames cluster at 16.7, 33.3 and 50 ms, however many are late. Slow is 22.5 ms,
 *      which jitter does not reach and a further period does.
 *   3. Locked by a limiter that is often overrun. There is a sharp cluster at 16.7 ms, and a
 *      quarter of the frames are a little past it, with no short ones to make up. Slow is 17.3 ms.
 *   4. Free. Anything else, such as a steady 18.2 ms. Slow is over budget.
 *
 * In each, a frame whose work is over budget is slow too.
 *
 * It goes wrong where a free-running game happens to sit on its budget: that is called locked,
 * and its frames up to 22.5 ms are let off. */
#include "pacing.h"

#include "alloc.h"

#include <assert.h>

enum {
    /* A third of a second at 60 FPS: loops make up for a long frame sooner than that. */
    GROUP_FRAMES = 20,
    /* Start-up may have a few quick frames among its long ones. */
    STARTUP_GAP_FRAMES = 3,
};

/* In budgets. A locked loop's frames are this near a whole number of them... */
static const double CLUSTER_WIDTH = 0.10;
/* ...and jitter reaches this far without a refresh being missed. */
static const double JITTER_REACH = 0.35;
/* A real rate is within this of its nominal one: 59.94 Hz is 60. */
static const double RATE_TOLERANCE = 0.02;
/* A plain sleep overshoots by up to this, which at high rates is more than the tolerance. */
static const double TIMER_SLACK_US = 200;
/* A longer frame is a stall, and says nothing of how the loop keeps time. */
static const double ORDINARY_BUDGETS = 2.5;
/* An uneven loop's groups may be this far off their budgets... */
static const double UNEVEN_TOLERANCE = 0.03;
/* ...or, if it is seen to wait, this far over on a busy host and this far under after stalls. */
static const double IDLE_LATE_TOLERANCE = 0.06;
static const double IDLE_EARLY_TOLERANCE = 0.15;
/* Groups of unrelated frames have a middle half 1.35 standard errors wide, and neighbours have no
 * correlation. Frames that make up for each other are under one of these. */
static const double MADE_UP_ERRORS = 0.8;
static const double MADE_UP_CORRELATION = -0.2;
/* Work that fills more of its frame than this leaves no room for a wait. */
static const double FILLED_SHARE = 0.95;
/* Start-up stands this far above the long frames of play, which are taken at P90. */
static const double STARTUP_FACTOR = 2;

/* About one a minute, with slack so that a hitch each 60 s is not on the edge. */
static const double SPIKES_HITCHES_PER_MINUTE = 0.9;
/* Any machine has one such hitch now and then. */
static const double STRAY_HITCH_BUDGETS = 3;
/* Players take this for a freeze, however rare it is. Apple's hang reports start here too. */
static const double FREEZE_US = 250000;

double *pacing_work_us(const frames *set) {
    double *work_us = NULL;
    for (size_t i = 0; i < set->series_count; i++) {
        const series *each = &set->series[i];
        bool is_busy = each->type == SERIES_BUSY;
        if (!is_busy && (each->type != SERIES_PHASE || each->role == ROLE_IDLE)) {
            continue;
        }
        bool replaces = is_busy || !work_us;
        if (!work_us) {
            work_us = alloc_zeroed(set->count, sizeof *work_us);
            for (size_t row = 0; row < set->count; row++) {
                work_us[row] = UNKNOWN;
            }
        }
        /* Busy time comes after the phases among the series. */
        for (size_t row = 0; row < set->count; row++) {
            double us = each->values[row];
            if (is_known(us)) {
                work_us[row] = replaces || !is_known(work_us[row]) ? us : work_us[row] + us;
            }
        }
    }
    return work_us;
}

void pacing_record_add(pacing_record *self, const frames *block, const double *work_us) {
    assert(self->budget_us > 0);
    size_t most_groups = block->count / GROUP_FRAMES + 1, groups = 0, overworked_count = 0;
    double *means_us = alloc_zeroed(2 * most_groups, sizeof *means_us);
    double *longest_us = means_us + most_groups, *overworked_us = NULL;
    double slow_work_us = rint(self->budget_us);
    for (size_t row = 0; row < block->count; row++) {
        double us = block->frame_us[row], own_us = work_us ? work_us[row] : UNKNOWN;
        bool overworked = own_us > slow_work_us;
        self->with_work += is_known(own_us);
        self->with_wait += own_us < FILLED_SHARE * us;
        if (overworked) {
            APPEND(overworked_us, overworked_count, us);
        }
        if (block->number[row] < MOST_STARTUP_FRAMES) {
            self->first_us[block->number[row]] = us;
            self->first_overworked[block->number[row]] = overworked;
        }

        bool stalled = us > ORDINARY_BUDGETS * self->budget_us;
        bool ordinary = !stalled && !self->catching_up;
        self->catching_up = stalled;
        double before_us = self->previous_us;
        self->previous_us = ordinary && !overworked ? us : 0;
        if (!ordinary) {
            continue;
        }
        self->ordinary_count++;
        if (before_us > 0 && !overworked) {
            self->pairs.count++;
            self->pairs.sum_us += us + before_us;
            self->pairs.squares += us * us + before_us * before_us;
            self->pairs.products += us * before_us;
        }
        self->group.sum_us += us;
        if (overworked) {
            self->overrun_us += us - self->budget_us;
        } else {
            self->long_count += us > (1 + CLUSTER_WIDTH) * self->budget_us;
            self->group.longest_us = us > self->group.longest_us ? us : self->group.longest_us;
        }
        if (++self->group.count == GROUP_FRAMES) {
            means_us[groups] = rint(self->group.sum_us / GROUP_FRAMES);
            longest_us[groups++] = self->group.longest_us;
            self->group.count = 0;
            self->group.sum_us = self->group.longest_us = 0;
        }
    }
    distribution_add(&self->group_mean_us, means_us, groups);
    distribution_add(&self->group_longest_us, longest_us, groups);
    distribution_add(&self->overworked_us, overworked_us, overworked_count);
    free(overworked_us);
    free(means_us);
}

void pacing_record_free(pacing_record *self) {
    distribution_free(&self->overworked_us);
    distribution_free(&self->group_mean_us);
    distribution_free(&self->group_longest_us);
}

static bool is_seen_to_wait(const pacing_record *record) {
    return 2 * record->with_wait > record->with_work;
}

/* How far a percentile of the groups is over budget, as a share of it. */
static double group_lateness(const pacing_record *record, int percent) {
    return distribution_percentile(&record->group_mean_us, percent) / record->budget_us - 1;
}

/* Whether short frames make up for long ones, so that the loop keeps its rate when it is left
 * alone. The quickest quarter of the groups stands for that. */
static bool makes_up_time(const pacing_record *record) {
    double mean_us = record->pairs.sum_us / (2 * record->pairs.count);
    double variance =
        fmax(0, record->pairs.squares / (2 * record->pairs.count) - mean_us * mean_us);
    double covariance = record->pairs.products / record->pairs.count - mean_us * mean_us;
    double width_us = distribution_percentile(&record->group_mean_us, 75) -
                      distribution_percentile(&record->group_mean_us, 25);
    bool waits = is_seen_to_wait(record);
    /* A loop may or may not win back the time that its own work overran by. */
    double overrun = record->overrun_us / record->ordinary_count / record->budget_us;
    return group_lateness(record, 25) <=
               (waits ? IDLE_LATE_TOLERANCE + overrun : UNEVEN_TOLERANCE) &&
           -group_lateness(record, 50) <= (waits ? IDLE_EARLY_TOLERANCE : UNEVEN_TOLERANCE) &&
           (covariance < MADE_UP_CORRELATION * variance ||
            width_us < MADE_UP_ERRORS * sqrt(variance / GROUP_FRAMES));
}

/* The share of the frames from `low` budgets up to `high`. */
static double share_between(const distribution *frame_us, double budget_us, double low,
                            double high) {
    int64_t count = distribution_above(frame_us, low * budget_us).count -
                    distribution_above(frame_us, high * budget_us).count;
    return (double)count / (double)frame_us->count;
}

static double share_at_whole_budgets(const distribution *frame_us, double budget_us) {
    int64_t count = 0;
    for (size_t i = 0; i < frame_us->entry_count; i++) {
        double budgets = frame_us->entries[i].value / budget_us;
        if (fabs(budgets - fmax(1, rint(budgets))) <= CLUSTER_WIDTH) {
            count += frame_us->entries[i].count;
        }
    }
    return (double)count / (double)frame_us->count;
}

/* Sets the kind of loop, and the limit for a slow frame that follows from it. */
static void recognise_loop(const pacing_record *record, const distribution *all, pacing *judged) {
    double budget_us = record->budget_us;
    double p25 = distribution_percentile(all, 25) / budget_us;

    /* Long frames that are few could be real hitches in front of a swap queue, which also makes up
     * for them. Only their work can vouch for those. */
    double long_us = distribution_percentile(&record->group_longest_us, 50);
    double fitting = record->ordinary_count - (double)record->overworked_us.count;
    bool many_long = (double)record->long_count > fitting / 4;
    bool far_out = long_us > (1 + JITTER_REACH) * budget_us;
    if (long_us > (1 + CLUSTER_WIDTH) * budget_us && makes_up_time(record) &&
        (many_long || (far_out ? is_seen_to_wait(record) : p25 < 1 - CLUSTER_WIDTH))) {
        judged->loop = LOOP_UNEVEN;
        judged->usual_long_us = long_us;
        judged->slow_us = long_us + JITTER_REACH * budget_us;
        return;
    }

    /* The frames that took about one period: where is their centre, and how wide are they? */
    int64_t from = all->count - distribution_above(all, (1 - JITTER_REACH) * budget_us).count;
    int64_t count =
        all->count - distribution_above(all, (1 + JITTER_REACH) * budget_us).count - from;
    if (count == 0) {
        return;
    }
    double off_us = distribution_at(all, from + count / 2) - budget_us;
    double jitter_us =
        (distribution_at(all, from + count * 3 / 4) - distribution_at(all, from + count / 4)) / 2;
    double tolerance = fmax(RATE_TOLERANCE, TIMER_SLACK_US / budget_us);
    double allowed_us = fmax(tolerance * budget_us, jitter_us);
    bool centred =
        off_us <= allowed_us && (-off_us <= tolerance * budget_us || p25 >= 1 - CLUSTER_WIDTH);

    /* Jitter is as often early as late. What is only late is lost time. */
    double edge = fmin(2 * tolerance, CLUSTER_WIDTH);
    double late_share = share_between(all, budget_us, 1 + edge, 1 + JITTER_REACH) -
                        share_between(all, budget_us, 1 - JITTER_REACH, 1 - edge);
    double whole_share = share_at_whole_budgets(all, budget_us);
    double not_short_share = 1 - (double)from / (double)all->count;
    /* Ticks of 92 ms keep to a budget of 90, if now and then one takes 61. */
    bool keeps_rate = fabs(group_lateness(record, 25)) <= tolerance &&
                      group_lateness(record, 75) <= IDLE_LATE_TOLERANCE;
    if ((keeps_rate || (centred && late_share < 0.25)) &&
        whole_share >= fmax(0.25, not_short_share / 2)) {
        judged->loop = LOOP_LOCKED;
        judged->slow_us = (1 + JITTER_REACH) * budget_us;
        return;
    }

    double sharp_share = share_between(all, budget_us, 1 - edge / 2, 1 + edge / 2);
    double beside_share = fmax(share_between(all, budget_us, 1 - 1.5 * edge, 1 - edge / 2),
                               share_between(all, budget_us, 1 + edge / 2, 1 + 1.5 * edge));
    if (sharp_share >= 0.05 && sharp_share >= 3 * beside_share) {
        judged->loop = LOOP_LOCKED;
        judged->slow_us = (1 + edge) * budget_us;
    }
}

/* The frames over `limit_us`, and those over `overworked_limit_us` whose work was over budget. */
static int64_t count_over(const pacing_record *record, const distribution *frame_us,
                          const pacing *judged, double limit_us, double overworked_limit_us) {
    int64_t count = distribution_above(frame_us, limit_us).count;
    if (isfinite(judged->slow_work_us)) {
        count += distribution_above(&record->overworked_us, overworked_limit_us).count -
                 distribution_above(&record->overworked_us, limit_us).count;
    }
    return count;
}

static int64_t find_startup_end(const pacing_record *record, const distribution *frame_us,
                                double hitch_us) {
    double long_us = fmax(hitch_us, STARTUP_FACTOR * distribution_percentile(frame_us, 90));
    int64_t end = 0;
    for (int64_t number = 0; number < MOST_STARTUP_FRAMES && number < end + STARTUP_GAP_FRAMES;
         number++) {
        end = record->first_us[number] > long_us ? number + 1 : end;
    }
    return end;
}

static pattern find_pattern(const pacing_record *record, const distribution *frame_us,
                            const pacing *judged) {
    /* A P95 must be over by more than the noise around a budget that is only just met. */
    double well_over_us = rint((1 + CLUSTER_WIDTH) * judged->budget_us);
    double well_slow_us = fmax(well_over_us, judged->slow_us);
    double large_us = STRAY_HITCH_BUDGETS * judged->budget_us;
    double freeze_us = fmax(FREEZE_US, large_us);
    int64_t count = frame_us->count, slow = judged->slow_frames, hitches = judged->hitches;
    int64_t well_over = count_over(record, frame_us, judged, well_slow_us, well_over_us);
    int64_t large = distribution_above(frame_us, rint(large_us) - 1).count;
    int64_t freezes = distribution_above(frame_us, freeze_us).count;
    for (int64_t number = 0; number < judged->startup_end; number++) {
        double us = record->first_us[number];
        bool overworked = record->first_overworked[number] && isfinite(judged->slow_work_us);
        count -= us > 0;
        slow -= overworked || us > judged->slow_us;
        well_over -= us > (overworked ? well_over_us : well_slow_us);
        hitches -= us > judged->hitch_us;
        large -= us >= rint(large_us);
        freezes -= us > freeze_us;
    }
    assert(slow >= 0 && well_over >= 0 && hitches >= 0);

    if (2 * slow > count) {
        return PATTERN_SUSTAINED;
    }
    if (well_over > 1 && well_over >= count - percentile_rank(count, 95)) {
        return PATTERN_INTERMITTENT;
    }
    bool recur = (double)hitches >= SPIKES_HITCHES_PER_MINUTE * frame_us->sum / 60e6;
    return freezes > 0 || (recur && (hitches > 1 || large > 0)) ? PATTERN_SPIKES : PATTERN_HEALTHY;
}

pacing pacing_judge(const pacing_record *record, const distribution *frame_us) {
    double budget_us = record->budget_us;
    pacing judged = {.budget_us = budget_us, .slow_us = budget_us, .usual_long_us = UNKNOWN};
    if (frame_us->count > 0) {
        recognise_loop(record, frame_us, &judged);
    }
    /* Frames are whole microseconds, so a frame that equals its limit must not pass it by the
     * limit's rounding error. */
    judged.slow_us = rint(judged.slow_us);
    judged.hitch_us = fmax(judged.slow_us, rint(HITCH_BUDGETS * budget_us));
    /* A locked loop waits somewhere. If its work fills the frame, the wait is inside that work. */
    bool work_holds_wait = judged.loop == LOOP_LOCKED && record->with_wait * 10 < record->with_work;
    judged.slow_work_us = work_holds_wait ? INFINITY : rint(budget_us);
    judged.slow_frames = count_over(record, frame_us, &judged, judged.slow_us, -1);
    judged.overworked_frames =
        judged.slow_frames - distribution_above(frame_us, judged.slow_us).count;
    assert(judged.hitch_us <= rint(SURE_HITCH_BUDGETS * budget_us));
    judged.hitches = distribution_above(frame_us, judged.hitch_us).count;
    judged.startup_end = find_startup_end(record, frame_us, judged.hitch_us);
    judged.pattern = find_pattern(record, frame_us, &judged);
    return judged;
}

pacing pacing_of_frames(const frames *set, double budget_us) {
    pacing_record record = {.budget_us = budget_us};
    distribution frame_us = {0};
    double *work_us = pacing_work_us(set);
    pacing_record_add(&record, set, work_us);
    distribution_add(&frame_us, set->frame_us, set->count);
    pacing judged = pacing_judge(&record, &frame_us);
    free(work_us);
    distribution_free(&frame_us);
    pacing_record_free(&record);
    return judged;
}

const char *pattern_name(pattern which) {
    static const char *const NAMES[] = {[PATTERN_HEALTHY] = "healthy",
                                        [PATTERN_SPIKES] = "spikes",
                                        [PATTERN_INTERMITTENT] = "intermittent",
                                        [PATTERN_SUSTAINED] = "sustained"};
    return NAMES[which];
}
