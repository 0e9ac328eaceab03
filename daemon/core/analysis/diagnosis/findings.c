#include "findings.h"

#include "alloc.h"

#include <string.h>

/* At this correlation a counter explains half of the variance in a part's time. */
static const double DRIVER_CORRELATION = 0.7;
enum {
    LARGE_SPIKE_PERCENTILE = 85
};

typedef struct {
    size_t row;
    blame blame;
} slow_frame;

/* The slow frames that have one cause. */
typedef struct {
    slow_frame *items;
    size_t count;
} slow_frames;

static double median_over(const slow_frames *slow, const double *values) {
    double *chosen = alloc_zeroed(slow->count, sizeof *chosen);
    for (size_t i = 0; i < slow->count; i++) {
        chosen[i] = values[slow->items[i].row];
    }
    double median = percentile_of(chosen, slow->count, 50);
    free(chosen);
    return median;
}

static double excess_of(const blame *found) {
    return found->excess_us;
}

static double part_time_of(const blame *found) {
    return found->part_us;
}

static double percentile_of_blame(const slow_frames *slow, double (*measure)(const blame *),
                                  int percent) {
    double *us = alloc_zeroed(slow->count, sizeof *us);
    for (size_t i = 0; i < slow->count; i++) {
        us[i] = measure(&slow->items[i].blame);
    }
    double found = percentile_of(us, slow->count, percent);
    free(us);
    return found;
}

static const frame_part *commonest_part(const workload *load, const slow_frames *slow) {
    size_t *votes = alloc_zeroed(load->part_count, sizeof *votes);
    size_t most = 0;
    for (size_t i = 0; i < slow->count; i++) {
        size_t part = (size_t)(slow->items[i].blame.part - load->parts);
        most = ++votes[part] > votes[most] ? part : most;
    }
    free(votes);
    return &load->parts[most];
}

/* Least squares, in one pass, over the frames that no collection disturbed. */
static cost_driver fit_line(const causes *study, const double *us, const series *counter) {
    double count = 0, mean_units = 0, mean_us = 0;
    double units_squares = 0, us_squares = 0, products = 0;
    for (size_t row = 0; row < study->load.set->count; row++) {
        if (!is_known(us[row]) || !is_known(counter->values[row]) ||
            (study->pause_us[row] > 0 && !study->collections.reported_pause_us)) {
            continue;
        }
        double units_off = counter->values[row] - mean_units;
        double us_off = us[row] - mean_us;
        count++;
        mean_units += units_off / count;
        mean_us += us_off / count;
        units_squares += units_off * (counter->values[row] - mean_units);
        us_squares += us_off * (us[row] - mean_us);
        products += units_off * (us[row] - mean_us);
    }
    return (cost_driver){.counter = counter,
                         .us_per_unit = products / units_squares,
                         .correlation = products / sqrt(units_squares * us_squares)};
}

static bool counts_work_of(const series *counter, cause which) {
    return which == CAUSE_PHYSICS ? counter->role == ROLE_PAIRS || counter->role == ROLE_ENTITIES
                                  : which == CAUSE_RENDER && counter->role == ROLE_DRAW_CALLS;
}

static cost_driver find_driver(const causes *study, const slow_frames *slow, const finding *found) {
    const frames *set = study->load.set;
    cost_driver best = {.correlation = DRIVER_CORRELATION};
    for (size_t i = 0; i < set->series_count; i++) {
        const series *each = &set->series[i];
        if (each->type != SERIES_COUNTER) {
            continue;
        }
        cost_driver fitted = fit_line(study, found->part->us, each);
        fitted.usual = study->load.usual[i];
        fitted.when_slow = median_over(slow, each->values);
        fitted.follows = fitted.correlation > best.correlation;
        if (fitted.follows) {
            best = fitted;
        } else if (!best.follows && fitted.when_slow > 0 && counts_work_of(each, found->cause)) {
            best = fitted;
            best.correlation = DRIVER_CORRELATION;
            best.us_per_unit = found->part_us / fitted.when_slow;
        }
    }
    return best;
}

/* Gathers the first frame of each run of those with at least this excess. Returns how many. */
static size_t run_starts(const frames *set, const slow_frames *slow, double least_us,
                         int64_t *starts) {
    size_t count = 0;
    size_t next_row = SIZE_MAX;
    for (size_t i = 0; i < slow->count; i++) {
        const slow_frame *each = &slow->items[i];
        if (each->blame.excess_us >= least_us) {
            if (each->row != next_row) {
                starts[count++] = set->number[each->row];
            }
            next_row = each->row + 1;
        }
    }
    return count;
}

/* On a busy machine small spikes come between the beats, so the large ones get a second look. */
static void find_rhythm(const frames *set, const slow_frames *slow, finding *found) {
    int64_t *starts = alloc_zeroed(slow->count, sizeof *starts);
    size_t count = run_starts(set, slow, -INFINITY, starts);
    found->in_stretches = count * 2 < slow->count;
    found->beat = beat_find(starts, count);
    if (found->beat.frames == 0) {
        double large_us = percentile_of_blame(slow, excess_of, LARGE_SPIKE_PERCENTILE);
        found->beat = beat_find(starts, run_starts(set, slow, large_us / 2, starts));
    }
    free(starts);
}

/* A frame without its cause is no shorter than a usual one, which vsync may hold it to. In a game
 * that is never on time there is no usual to go back to, so the whole part goes. */
static double frame_without(const workload *load, const slow_frame *slow) {
    const blame *found = &slow->blame;
    bool whole_part =
        load->always_slow && found->cause != CAUSE_GC && found->cause != CAUSE_STARVED;
    double gone_us = whole_part ? found->part_us : found->excess_us;
    double work_us = part_is_track(found->part) ? workload_proven_work_us(load, slow->row)
                                                : load->work_us[slow->row] - gone_us;
    return fmax(work_us, load->always_slow ? 0 : load->usual_frame_us);
}

/* Unknown where nothing else is known to take time. */
static double p99_without(const causes *study, const slow_frames *slow, cause which) {
    const workload *load = &study->load;
    size_t count = load->set->count;
    double *frame_us = memcpy(alloc_zeroed(count, sizeof *frame_us), load->set->frame_us,
                              count * sizeof *frame_us);
    for (size_t row = 0; which == CAUSE_GC && row < count; row++) {
        frame_us[row] =
            fmax(fmin(frame_us[row], load->usual_frame_us), frame_us[row] - study->pause_us[row]);
    }
    for (size_t i = 0; i < slow->count; i++) {
        frame_us[slow->items[i].row] = frame_without(load, &slow->items[i]);
    }
    double p99_us = percentile_of(frame_us, count, 99);
    free(frame_us);
    return p99_us > 0 ? p99_us : UNKNOWN;
}

static finding describe(const causes *study, const slow_frames *slow, cause which) {
    const workload *load = &study->load;
    const double *frame_us = load->set->frame_us;
    finding found = {
        .cause = which,
        .suspected = slow->items[0].blame.suspected,
        .frames = (int64_t)slow->count,
        .worst_row = slow->items[0].row,
        .part = commonest_part(load, slow),
        .frame_us = median_over(slow, frame_us),
        .p99_without_us = p99_without(study, slow, which),
    };
    for (size_t i = 0; i < slow->count; i++) {
        size_t row = slow->items[i].row;
        found.lost_us += fmax(0, frame_us[row] - load->pacing.budget_us);
        found.worst_row = frame_us[row] > frame_us[found.worst_row] ? row : found.worst_row;
    }
    found.part_us = percentile_of_blame(slow, part_time_of, 50);
    find_rhythm(load->set, slow, &found);
    if (which != CAUSE_GC && which != CAUSE_STARVED) {
        found.driver = find_driver(study, slow, &found);
    }
    return found;
}

static cause verdict(const slow_frames by_cause[CAUSE_COUNT], int64_t slow_count) {
    cause most = 0;
    size_t major_causes = 0;
    for (cause which = 0; which < CAUSE_COUNT; which++) {
        most = by_cause[which].count > by_cause[most].count ? which : most;
        major_causes += (double)by_cause[which].count >= MIXED_SHARE * (double)slow_count;
    }
    return major_causes > 1 ? CAUSE_MIXED : most;
}

static int costliest_first(const void *one, const void *other) {
    const finding *a = one;
    const finding *b = other;
    int order = (a->lost_us < b->lost_us) - (a->lost_us > b->lost_us);
    return order != 0 ? order : (int)a->cause - (int)b->cause;
}

findings findings_gather(const causes *study) {
    const workload *load = &study->load;
    findings found = {.cause = CAUSE_NONE};
    if (load->pacing.pattern == PATTERN_HEALTHY) {
        return found;
    }
    slow_frames by_cause[CAUSE_COUNT] = {0};
    for (size_t row = 0; row < load->set->count; row++) {
        if (workload_is_slow(load, row)) {
            slow_frame each = {row, causes_blame(study, row)};
            APPEND(by_cause[each.blame.cause].items, by_cause[each.blame.cause].count, each);
        }
    }
    found.cause = verdict(by_cause, load->pacing.slow_frames);
    for (cause which = 0; which < CAUSE_COUNT; which++) {
        if (by_cause[which].count > 0) {
            found.items[found.count++] = describe(study, &by_cause[which], which);
        }
        free(by_cause[which].items);
    }
    qsort(found.items, found.count, sizeof *found.items, costliest_first);
    return found;
}
