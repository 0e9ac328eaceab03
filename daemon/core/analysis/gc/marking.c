/* A concurrent collector hardly pauses. But while it marks, code that allocates must help it, and
 * its threads take cores and cache from the game. That a frame was slow during marking proves
 * nothing, since marking may fill half of a run. So the frames without marking are the control:
 *
 *   1. Each frame's spike is the part that is furthest over its usual time without marking.
 *   2. Marking explains a spike if, in that part, spikes of about that size are far commoner
 *      with marking than without it, in more than one cycle.
 *   3. But not if the part has spikes of just that size anyway, at much the same rate.
 *
 * Say that a fifth of the frames have marking. If `update` is 20 ms over in 60 of them and in 2 of
 * the rest, that is the collector. If `ai` is 45 ms over in 8 of them and in 30 of the rest, that
 * is `ai`.
 *
 * A spike that allocates can start a cycle, and is then its cause, not its result. So a burst of
 * allocation is never explained, and without counts of allocations a cycle's first frame is no
 * evidence. A rare spike of the game's own is missed if marking gives the same part spikes as long.
 */
#include "marking.h"

#include "alloc.h"

enum {
    LEAST_CONTROL_FRAMES = 20,
    LEAST_SPIKES = 3,
    USUAL_SAMPLE_FRAMES = 20000,
};
/* A smaller share of the budget is noise. */
static const double LEAST_SPIKE_SHARE = 0.05;
/* Help with marking comes in uneven lumps, so spikes this many times shorter are of the same kind.
 */
static const double KIND_FACTOR = 2.5;
/* A spike that is this many times longer than all but one other is alone. */
static const double NEAR_FACTOR = 1.5;
/* The game's own spike repeats within this factor. */
static const double SAME_SIZE_FACTOR = 1.15;
/* Far commoner is this many times, and this many standard deviations beyond chance. */
static const double COMMONER_FACTOR = 2;
static const double COMMONER_DEVIATIONS = 3;

/* One part's spikes, each list in rising order. */
typedef struct {
    double usual_us;
    double *marked_us, *control_us;
    size_t marked_count, control_count;
    double longest_us; /* with marking */
    size_t longest_cycle;
    double repeated_us; /* the longest in any other cycle */
} part_spikes;

typedef struct {
    double marked, control;
} spike_counts;

/* How much of the run had marking, and how much is the control. */
typedef struct {
    double marked_frames, marked_us;
    double control_frames, control_us;
} exposure;

double marking_usual_without(const workload *load, const double *values) {
    const double *marking = frames_values(load->set, SERIES_GC_MARKING);
    size_t rows = load->set->count - load->first_play_row, count = 0;
    size_t sampled = sample_size(rows, USUAL_SAMPLE_FRAMES);
    double *chosen = alloc_zeroed(sampled, sizeof *chosen);
    for (size_t i = 0; i < sampled; i++) {
        size_t row = load->first_play_row + sample_row(rows, USUAL_SAMPLE_FRAMES, i);
        if (marking[row] == 0) {
            chosen[count++] = values[row];
        }
    }
    double median = percentile_of(chosen, count, 50);
    free(chosen);
    return median;
}

/* A wait should shrink as the work grows. Once the work is over budget, a wait is for the next
 * refresh, and so only a result. */
static marking_cost spike_in(const workload *load, const part_spikes *spikes, double usual_work_us,
                             size_t row) {
    marking_cost most = {NULL, LEAST_SPIKE_SHARE * load->pacing.budget_us};
    bool overran = load->work_us[row] > load->pacing.budget_us;
    for (size_t i = 0; i < load->part_count; i++) {
        const frame_part *part = &load->parts[i];
        double shrunk_us =
            part->role == ROLE_IDLE ? fmax(0, load->work_us[row] - usual_work_us) : 0;
        double excess_us = amount_at(part->us, row) - fmax(0, spikes[i].usual_us - shrunk_us);
        if (!part_is_track(part) && !(overran && part->role == ROLE_IDLE) &&
            excess_us > most.excess_us) {
            most = (marking_cost){part, excess_us};
        }
    }
    return most;
}

static void add_marked(part_spikes *spikes, double us, size_t cycle) {
    APPEND(spikes->marked_us, spikes->marked_count, us);
    if (cycle != spikes->longest_cycle) {
        spikes->repeated_us = fmax(spikes->repeated_us, fmin(us, spikes->longest_us));
    }
    if (us > spikes->longest_us) {
        spikes->longest_us = us;
        spikes->longest_cycle = cycle;
    }
}

static int rising(const void *one, const void *other) {
    double a = *(const double *)one, b = *(const double *)other;
    return (a > b) - (a < b);
}

static void sort_rising(double *us, size_t count) {
    if (count > 1) {
        qsort(us, count, sizeof *us, rising);
    }
}

static double count_from(const double *rising_us, size_t count, double least_us) {
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (rising_us[middle] < least_us) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return (double)(count - low);
}

static spike_counts count_between(const part_spikes *spikes, double least_us, double most_us) {
    return (spike_counts){count_from(spikes->marked_us, spikes->marked_count, least_us) -
                              count_from(spikes->marked_us, spikes->marked_count, most_us),
                          count_from(spikes->control_us, spikes->control_count, least_us) -
                              count_from(spikes->control_us, spikes->control_count, most_us)};
}

/* `odds` is how many spikes with marking chance would give for each one without. */
static bool far_commoner(spike_counts count, double odds) {
    return count.marked >= LEAST_SPIKES && count.marked >= COMMONER_FACTOR * odds * count.control &&
           count.marked - odds * count.control >=
               COMMONER_DEVIATIONS * sqrt(odds * (count.marked + count.control));
}

static bool marking_explains(const part_spikes *spikes, const exposure *run, double us) {
    /* A game's spikes may come by the frame or by the clock. Take whichever expects more. */
    double odds = fmax(run->marked_frames / run->control_frames, run->marked_us / run->control_us);
    double as_long = count_between(spikes, us / NEAR_FACTOR, INFINITY).marked;
    bool recurs = spikes->repeated_us >= us / KIND_FACTOR || 2 * as_long >= run->marked_frames;
    /* The control may have shorter or longer spikes of another kind, so look both ways. */
    if (as_long < LEAST_SPIKES || !recurs ||
        !(far_commoner(count_between(spikes, us / NEAR_FACTOR, INFINITY), odds) ||
          far_commoner(count_between(spikes, us / KIND_FACTOR, us * NEAR_FACTOR), odds))) {
        return false;
    }
    /* The game's own spike would be somewhat shorter without marking, and hardly longer. */
    spike_counts alike = count_between(spikes, us / NEAR_FACTOR, us * SAME_SIZE_FACTOR);
    return alike.control < LEAST_SPIKES ||
           alike.marked > 1 + COMMONER_FACTOR * odds * alike.control;
}

marking_cost *marking_estimate(const workload *load, const double *pause_us) {
    const frames *set = load->set;
    const double *marking = frames_values(set, SERIES_GC_MARKING);
    if (!marking || load->first_play_row >= set->count) {
        return NULL;
    }
    marking_cost *costs = alloc_zeroed(set->count, sizeof *costs);
    part_spikes *spikes = alloc_zeroed(load->part_count, sizeof *spikes);
    for (size_t i = 0; i < load->part_count; i++) {
        spikes[i].usual_us = fmax(0, marking_usual_without(load, load->parts[i].us));
    }

    double usual_work_us = marking_usual_without(load, load->work_us);
    exposure run = {0};
    for (size_t row = load->first_play_row, cycle = 0; row < set->count; row++) {
        marking_cost spike = spike_in(load, spikes, usual_work_us, row);
        part_spikes *own = spike.part ? &spikes[spike.part - load->parts] : NULL;
        bool starts_cycle = marking[row] > 0 && (row == 0 || !(marking[row - 1] > 0));
        cycle += starts_cycle;
        if (marking[row] == 0) {
            run.control_frames++;
            run.control_us += set->frame_us[row];
            if (own) {
                APPEND(own->control_us, own->control_count, spike.excess_us);
            }
        } else if (marking[row] > 0) {
            run.marked_frames++;
            run.marked_us += set->frame_us[row];
            if (own && !workload_is_lone_burst(load, row) &&
                2 * amount_at(pause_us, row) < spike.excess_us) {
                costs[row] = spike;
                if (load->allocs || !starts_cycle) {
                    add_marked(own, spike.excess_us, cycle);
                }
            }
        }
    }

    for (size_t i = 0; i < load->part_count; i++) {
        sort_rising(spikes[i].marked_us, spikes[i].marked_count);
        sort_rising(spikes[i].control_us, spikes[i].control_count);
    }
    for (marking_cost *cost = costs; cost < costs + set->count; cost++) {
        if (cost->part &&
            (run.control_frames < LEAST_CONTROL_FRAMES ||
             !marking_explains(&spikes[cost->part - load->parts], &run, cost->excess_us))) {
            *cost = (marking_cost){0};
        }
    }
    for (size_t i = 0; i < load->part_count; i++) {
        free(spikes[i].marked_us);
        free(spikes[i].control_us);
    }
    free(spikes);
    return costs;
}
