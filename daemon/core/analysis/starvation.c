#include "starvation.h"

#include "alloc.h"

enum {
    /* A sample that was taken during a slow frame holds an unknown part of that frame's wait, so it
     * is joined to the next. After this many, that part no longer matters. */
    MOST_JOINED_SAMPLES = 8,
};
/* Work that was on the CPU or queued for it for this share of its time hides no sleep. */
static const double RUNNABLE_SHARE = 0.9;

typedef struct {
    size_t row;
    double us;
    bool paused; /* the collector is known to have run */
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

static int likeliest_own_first(const void *one, const void *other) {
    const claim *a = one, *b = other;
    int order = a->paused != b->paused ? b->paused - a->paused : (a->us < b->us) - (a->us > b->us);
    return order != 0 ? order : (a->row > b->row) - (a->row < b->row);
}

/* Waits are spread over all work, or come in lumps. So a slow frame keeps as its own no more than
 * an even spread would leave it, and together they keep no more than the wait leaves unexplained.
 */
static void share_wait(const workload *load, const double *pause_us, size_t first, size_t end,
                       double *starved_us) {
    host_totals host = host_totals_of(load->set, first, end);
    /* A throttled thread is waiting in the run queue, and the cgroup's figure counts other threads
     * too, so it only stands in. */
    double wait_us = is_known(host.waiting_us) ? host.waiting_us : host.throttled_us;
    double *demands = alloc_zeroed(end - first, sizeof *demands);
    claim *claims = NULL;
    size_t count = 0;
    double total_us = 0;
    for (size_t row = first; row < end; row++) {
        double us = demands[row - first] = demand_us(load, row);
        total_us += us;
        if (workload_is_slow(load, row)) {
            APPEND(claims, count, (claim){row, us, pause_us[row] > us / 2});
        }
    }
    if (count > 0 && wait_us > 0) {
        double usual_us = percentile_of(demands, end - first, 50);
        double runnable_us = host.running_us + wait_us;
        double running_share = fmax(0, 1 - wait_us / fmax(total_us, runnable_us));
        double unexplained_us = total_us - usual_us * (double)(end - first) - wait_us;
        /* More wait than the frames show means that the usual one waits too, so it is spread. */
        if (runnable_us >= RUNNABLE_SHARE * total_us) {
            unexplained_us = fabs(unexplained_us);
        }
        qsort(claims, count, sizeof *claims, likeliest_own_first);
        for (const claim *each = claims; each < claims + count; each++) {
            double own_us = fmin(each->us * running_share, usual_us + fmax(0, unexplained_us));
            starved_us[each->row] = fmin(each->us - own_us, wait_us);
            wait_us -= starved_us[each->row];
            unexplained_us -= fmax(0, own_us - usual_us);
        }
    }
    free(claims);
    free(demands);
}

double *starvation_estimate(const workload *load, const double *pause_us) {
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
            share_wait(load, pause_us, first, row + 1, starved_us);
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
