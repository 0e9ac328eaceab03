#include "starvation.h"

#include "alloc.h"

enum {
    /* A sample that was taken during a slow frame holds an unknown part of that frame's wait, so it
     * is joined to the next. After this many, that part no longer matters. */
    MOST_JOINED_SAMPLES = 8,
};
/* Work that was on the CPU or queued for it for this share of its time hides no sleep. */
static const double RUNNABLE_SHARE = 0.9;
/* A frame may have run for this much more of its time than those around it. */
static const double LUCK_FACTOR = 1.25;

typedef struct {
    size_t row;
    double us;
    bool collected; /* a collection ran in it, for longer than the budget */
} claim;

static double total_of(const double *values, size_t first, size_t end) {
    double sum = UNKNOWN;
    for (size_t row = first; values && row < end; row++) {
        sum = is_known(values[row]) ? fmax(0, sum) + values[row] : sum;
    }
    return sum;
}

host_totals host_totals_of(const frames *set, size_t first_row, size_t end_row) {
    return (host_totals){total_of(frames_values(set, SERIES_THREAD_CPU), first_row, end_row),
                         total_of(frames_values(set, SERIES_RUN_QUEUE), first_row, end_row),
                         total_of(frames_values(set, SERIES_THROTTLED), first_row, end_row)};
}

/* The frame's work, and any sleep that ran past the budget, since waking takes a CPU too. */
static double demand_us(const workload *load, size_t row) {
    double work_us = load->work_us[row];
    return work_us + fmax(0, load->set->frame_us[row] - fmax(work_us, load->pacing.budget_us));
}

static bool collected_at_length(const causes *study, size_t row) {
    return study->pause_us[row] > study->load.pacing.budget_us &&
           collections_at(&study->collections, row);
}

static int likeliest_own_first(const void *one, const void *other) {
    const claim *a = one, *b = other;
    int order = a->collected != b->collected ? b->collected - a->collected
                                             : (a->us < b->us) - (a->us > b->us);
    return order != 0 ? order : (a->row > b->row) - (a->row < b->row);
}

/* The rows that one sample covers, or several that were joined. */
typedef struct {
    host_totals host;
    size_t rows;
    double total_us; /* of their demands */
    double usual_us;
    claim *slow;
    size_t slow_count;
} stretch;

/* Waits are spread over all work, or come in lumps. So a slow frame keeps as its own about what an
 * even spread would leave it. Together they keep no more than the wait leaves unexplained, unless a
 * collection vouches for one. */
static void share_wait(const stretch *over, double wait_us, double *starved_us) {
    double runnable_us = over->host.running_us + wait_us;
    double running_share = 1 - wait_us / fmax(fmax(over->total_us, runnable_us), wait_us);
    double usual_own_us = fmin(over->usual_us, over->total_us * running_share / (double)over->rows);
    double unexplained_us = over->total_us - over->usual_us * (double)over->rows - wait_us;
    /* More wait than the frames show means that the usual one waits too, so it is spread. */
    if (runnable_us >= RUNNABLE_SHARE * over->total_us) {
        unexplained_us = fabs(unexplained_us);
    }
    for (size_t at = 0; at < over->slow_count; at++) {
        const claim *each = &over->slow[at];
        double excess_us = fmax(0, each->us - over->usual_us);
        double own_excess_us = fmin(excess_us * fmin(1, LUCK_FACTOR * running_share),
                                    each->collected ? INFINITY : fmax(0, unexplained_us));
        double own_us = fmin(each->us, usual_own_us + own_excess_us);
        starved_us[each->row] = fmin(each->us - own_us, wait_us);
        wait_us -= starved_us[each->row];
        unexplained_us -= own_excess_us;
    }
}

static void study_stretch(const causes *study, size_t first, size_t end, double *starved_us) {
    const workload *load = &study->load;
    stretch over = {.host = host_totals_of(load->set, first, end), .rows = end - first};
    double *demands = alloc_zeroed(over.rows, sizeof *demands);
    for (size_t row = first; row < end; row++) {
        double us = demands[row - first] = demand_us(load, row);
        over.total_us += us;
        if (workload_is_slow(load, row)) {
            APPEND(over.slow, over.slow_count, (claim){row, us, collected_at_length(study, row)});
        }
    }
    /* A throttled thread is waiting in the run queue, and the cgroup's figure counts other threads
     * too, so it only stands in. */
    double wait_us = is_known(over.host.waiting_us) ? over.host.waiting_us : over.host.throttled_us;
    if (over.slow_count > 0 && wait_us > 0) {
        over.usual_us = percentile_of(demands, over.rows, 50);
        qsort(over.slow, over.slow_count, sizeof *over.slow, likeliest_own_first);
        share_wait(&over, wait_us, starved_us);
    }
    free(over.slow);
    free(demands);
}

double *starvation_estimate(const causes *study) {
    const workload *load = &study->load;
    const frames *set = load->set;
    const double *waits = frames_values(set, SERIES_RUN_QUEUE);
    waits = waits ? waits : frames_values(set, SERIES_THROTTLED);
    if (!waits) {
        return NULL;
    }
    double *starved_us = alloc_zeroed(set->count, sizeof *starved_us);
    for (size_t row = 0, first = 0, samples = 0; row < set->count; row++) {
        bool is_last = row + 1 == set->count || set->number[row + 1] != set->number[row] + 1;
        samples += is_known(waits[row]);
        if (is_last || (is_known(waits[row]) &&
                        (samples == MOST_JOINED_SAMPLES || !workload_is_slow(load, row + 1)))) {
            study_stretch(study, first, row + 1, starved_us);
            first = row + 1;
            samples = 0;
        }
    }
    return starved_us;
}

bool starvation_explains(const workload *load, size_t row, double starved_us) {
    double budget_us = load->pacing.budget_us;
    double work_us = load->work_us[row], frame_us = load->set->frame_us[row];
    /* Work that overran may have been rounded up to the next vsync, or may be the whole frame. */
    bool on_time = (work_us > budget_us && work_us - starved_us <= budget_us) ||
                   (frame_us - starved_us <= load->pacing.slow_us &&
                    amount_at(load->busy_us, row) - starved_us <= budget_us);
    return starved_us > 0 && on_time && 2 * starved_us > workload_jump(load, load->work_us, row);
}
