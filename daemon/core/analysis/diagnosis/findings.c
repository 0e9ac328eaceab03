/* Each slow frame is blamed, and those with one cause in one part make a finding. So 9 spikes of
 * 30 ms in `spawn` and one of 490 ms in `music` are two findings, with `music` first. Each then
 * gets what helps to find it in the game: its period, the counter that it follows, and what P99
 * would be without it. */
#include "findings.h"

#include "alloc.h"
#include "line_fit.h"

#include <assert.h>

/* At this correlation a counter explains half of the variance in a part's time. */
static const double DRIVER_CORRELATION = 0.7;
enum {
    LARGE_SPIKE_PERCENTILE = 85,
    /* A line through this many frames is as good as one through all. */
    FITTED_FRAMES = 50000,
};

typedef struct {
    size_t row;
    blame blame;
} slow_frame;

/* The slow frames of one finding. */
typedef struct {
    slow_frame *items;
    size_t count;
} slow_frames;

double finding_median(const finding *found, const double *values) {
    size_t count = (size_t)found->frames;
    double *chosen = alloc_zeroed(count, sizeof *chosen);
    for (size_t i = 0; i < count; i++) {
        chosen[i] = values[found->rows[i]];
    }
    double median = percentile_of(chosen, count, 50);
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

/* Over the frames that no collection disturbed. */
static cost_driver fit_line(const causes *study, const double *us, const series *counter) {
    size_t first = study->load.first_play_row, rows = study->load.set->count - first;
    line_fit line = {0};
    for (size_t i = 0; i < sample_size(rows, FITTED_FRAMES); i++) {
        size_t row = first + sample_row(rows, FITTED_FRAMES, i);
        if (!(study->pause_us[row] > 0) || study->collections.reported_pause_us) {
            line_fit_add(&line, counter->values[row], us[row]);
        }
    }
    return (cost_driver){.counter = counter,
                         .us_per_unit = line_fit_slope(&line),
                         .correlation = line_fit_correlation(&line)};
}

static bool counts_work_of(const series *counter, cause which) {
    return which == CAUSE_PHYSICS ? counter->role == ROLE_PAIRS || counter->role == ROLE_ENTITIES
                                  : which == CAUSE_RENDER && counter->role == ROLE_DRAW_CALLS;
}

static cost_driver find_driver(const causes *study, const finding *found) {
    const frames *set = study->load.set;
    cost_driver best = {.correlation = DRIVER_CORRELATION};
    for (size_t i = 0; i < set->series_count; i++) {
        const series *each = &set->series[i];
        if (each->type != SERIES_COUNTER) {
            continue;
        }
        cost_driver fitted = fit_line(study, found->part->us, each);
        fitted.usual = study->load.usual[i];
        fitted.when_slow = finding_median(found, each->values);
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

/* Looks for a beat in the first frame of each run of those with at least this excess. Returns how
 * many runs there are. */
static size_t find_beat(const frames *set, const slow_frames *slow, double least_us,
                        finding *found) {
    int64_t *numbers = alloc_zeroed(2 * slow->count, sizeof *numbers);
    int64_t *times_us = numbers + slow->count;
    size_t count = 0, next_row = SIZE_MAX;
    for (size_t i = 0; i < slow->count; i++) {
        const slow_frame *each = &slow->items[i];
        if (each->blame.excess_us >= least_us) {
            if (each->row != next_row) {
                times_us[count] = set->start_us[each->row];
                numbers[count++] = set->number[each->row];
            }
            next_row = each->row + 1;
        }
    }
    found->beat = beat_find(numbers, count);
    found->time_beat = time_beat_find(times_us, count);
    if (found->beat.exact && !found->time_beat.punctual) {
        found->time_beat.period_us = UNKNOWN;
    }
    free(numbers);
    return count;
}

/* On a busy machine small spikes come between the beats, so the large ones get a second look. */
static void find_rhythm(const frames *set, const slow_frames *slow, finding *found) {
    found->in_stretches = find_beat(set, slow, -INFINITY, found) * 2 < slow->count;
    if (found->beat.frames == 0 && !is_known(found->time_beat.period_us)) {
        find_beat(set, slow, percentile_of_blame(slow, excess_of, LARGE_SPIKE_PERCENTILE) / 2,
                  found);
    }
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

/* P99 of all the frames, with those of `before` replaced by those of `after`. */
static double p99_replaced(const distribution *all, const distribution *before,
                           const distribution *after) {
    int64_t wanted = all->count - percentile_rank(all->count, 99);
    size_t kept = all->entry_count, gone = before->entry_count, added = after->entry_count;
    double us = UNKNOWN;
    while (wanted > 0) {
        assert(kept > 0 || added > 0);
        if (added > 0 &&
            (kept == 0 || after->entries[added - 1].value > all->entries[kept - 1].value)) {
            us = after->entries[--added].value;
            wanted -= after->entries[added].count;
        } else {
            us = all->entries[--kept].value;
            wanted -= all->entries[kept].count;
            if (gone > 0 && before->entries[gone - 1].value == us) {
                wanted += before->entries[--gone].count;
            }
        }
    }
    return us;
}

/* Unknown where nothing else is known to take time. */
static double p99_without(const causes *study, const slow_frames *slow, cause which) {
    const workload *load = &study->load;
    const double *frame_us = load->set->frame_us;
    double *before_us = NULL, *after_us = NULL;
    size_t count = 0, after_count = 0;
    for (size_t i = 0; i < slow->count; i++) {
        APPEND(before_us, count, frame_us[slow->items[i].row]);
        APPEND(after_us, after_count, rint(frame_without(load, &slow->items[i])));
    }
    /* The collector's shorter pauses go too. */
    for (size_t row = 0, i = 0; which == CAUSE_GC && row < load->set->count; row++) {
        if (i < slow->count && slow->items[i].row == row) {
            i++;
        } else if (study->pause_us[row] > 0 && frame_us[row] > load->usual_frame_us) {
            APPEND(before_us, count, frame_us[row]);
            APPEND(after_us, after_count,
                   rint(fmax(load->usual_frame_us, frame_us[row] - study->pause_us[row])));
        }
    }
    distribution before = {0}, after = {0};
    distribution_add(&before, before_us, count);
    distribution_add(&after, after_us, count);
    double p99_us = p99_replaced(&load->frame_us, &before, &after);
    distribution_free(&before);
    distribution_free(&after);
    free(before_us);
    free(after_us);
    return p99_us > 0 ? p99_us : UNKNOWN;
}

static bool strikes_anywhere(cause which) {
    return which == CAUSE_GC || which == CAUSE_STARVED;
}

static finding describe(const causes *study, const slow_frames *slow) {
    const workload *load = &study->load;
    const double *frame_us = load->set->frame_us;
    const blame *first = &slow->items[0].blame;
    finding found = {
        .cause = first->cause,
        .suspected = first->suspected,
        .frames = (int64_t)slow->count,
        .rows = alloc_zeroed(slow->count, sizeof(size_t)),
        .worst_row = slow->items[0].row,
        .part = commonest_part(load, slow),
        .part_us = percentile_of_blame(slow, part_time_of, 50),
        .p99_without_us = p99_without(study, slow, first->cause),
    };
    for (size_t i = 0; i < slow->count; i++) {
        size_t row = found.rows[i] = slow->items[i].row;
        found.lost_us += fmax(0, frame_us[row] - load->pacing.budget_us);
        found.worst_row = frame_us[row] > frame_us[found.worst_row] ? row : found.worst_row;
    }
    found.frame_us = finding_median(&found, frame_us);
    found.shared = thread_state_shared(&study->thread, load, found.rows, slow->count);
    find_rhythm(load->set, slow, &found);
    if (!strikes_anywhere(found.cause)) {
        found.driver = find_driver(study, &found);
    }
    return found;
}

static cause verdict(const int64_t by_cause[CAUSE_COUNT], int64_t slow_count) {
    cause most = 0;
    size_t major_causes = 0;
    for (cause which = 0; which < CAUSE_COUNT; which++) {
        most = by_cause[which] > by_cause[most] ? which : most;
        major_causes += (double)by_cause[which] >= MIXED_SHARE * (double)slow_count;
    }
    return major_causes > 1 ? CAUSE_MIXED : most;
}

static int costliest_first(const void *one, const void *other) {
    const finding *a = one;
    const finding *b = other;
    int order = (a->lost_us < b->lost_us) - (a->lost_us > b->lost_us);
    return order != 0 ? order : (a->rows[0] > b->rows[0]) - (a->rows[0] < b->rows[0]);
}

findings findings_gather_any(const causes *study) {
    const workload *load = &study->load;
    findings found = {.cause = CAUSE_NONE};
    size_t group_count = CAUSE_COUNT * load->part_count;
    slow_frames *groups = alloc_zeroed(group_count, sizeof *groups);
    int64_t by_cause[CAUSE_COUNT] = {0};
    for (size_t row = load->first_play_row; row < load->set->count; row++) {
        if (workload_is_slow(load, row)) {
            slow_frame each = {row, causes_blame(study, row)};
            size_t part =
                strikes_anywhere(each.blame.cause) ? 0 : (size_t)(each.blame.part - load->parts);
            slow_frames *group = &groups[part * CAUSE_COUNT + each.blame.cause];
            APPEND(group->items, group->count, each);
            by_cause[each.blame.cause]++;
            found.slow_frames++;
        }
    }
    for (size_t i = 0; i < group_count; i++) {
        if (groups[i].count > 0) {
            APPEND(found.items, found.count, describe(study, &groups[i]));
        }
        free(groups[i].items);
    }
    free(groups);
    if (load->pacing.pattern != PATTERN_HEALTHY) {
        assert(found.count > 0);
        found.cause = verdict(by_cause, found.slow_frames);
    }
    if (found.count > 1) {
        qsort(found.items, found.count, sizeof *found.items, costliest_first);
    }
    return found;
}

findings findings_gather(const causes *study) {
    return study->load.pacing.pattern == PATTERN_HEALTHY ? (findings){.cause = CAUSE_NONE}
                                                         : findings_gather_any(study);
}

void findings_free(findings *all) {
    for (size_t i = 0; i < all->count; i++) {
        free(all->items[i].rows);
    }
    free(all->items);
    *all = (findings){0};
}

cause findings_verdict(const causes *study) {
    findings all = findings_gather(study);
    cause found = all.cause;
    findings_free(&all);
    return found;
}
