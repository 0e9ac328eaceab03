#include "workload.h"

#include "alloc.h"

enum {
    /* Wide enough that a collection spread over several frames is still a minority of them. */
    NEARBY_FRAMES = 12,
    /* Under the median, because disturbances only ever add time. */
    NEARBY_PERCENTILE = 40,
    /* The median of this many is within about a percentile of the median of all. */
    USUAL_SAMPLE_FRAMES = 30000,
};
/* A prime above any number of frames, so that steps of it visit no row twice and keep no beat. */
static const uint64_t SAMPLE_STRIDE = 2654435761U;
/* With fewer frames on time than this, they are flukes and not the game's normal state. */
static const double LEAST_ON_TIME_SHARE = 0.1;
/* A display's real rate is within this of its nominal one. */
static const double OVERRUN_BUDGETS = 1.02;
/* Allocation wanders by less than this factor from one frame to the next. */
static const double LONE_BURST_FACTOR = 1.5;
/* An order of magnitude under the frames that do the allocating. */
static const double QUIET_ALLOCS_SHARE = 0.1;

bool workload_is_slow(const workload *load, size_t row) {
    return load->set->frame_us[row] > load->pacing.slow_us ||
           amount_at(load->busy_us, row) > load->pacing.budget_us;
}

static double usual_of(const workload *load, const double *values) {
    size_t rows = load->set->count;
    size_t tries = rows < USUAL_SAMPLE_FRAMES ? rows : USUAL_SAMPLE_FRAMES;
    double *chosen = alloc_zeroed(tries, sizeof *chosen);
    size_t count = 0;
    for (size_t i = 0; i < tries; i++) {
        size_t row = tries == rows ? i : (size_t)(i * SAMPLE_STRIDE % rows);
        if (load->always_slow || !workload_is_slow(load, row)) {
            chosen[count++] = values[row];
        }
    }
    double usual = percentile_of(chosen, count, 50);
    free(chosen);
    return usual;
}

/* Returns how many rows lie around this one, from `*first`. */
static size_t rows_around(const workload *load, size_t row, size_t *first) {
    size_t end = row + NEARBY_FRAMES + 1;
    *first = row > NEARBY_FRAMES ? row - NEARBY_FRAMES : 0;
    return (end < load->set->count ? end : load->set->count) - *first;
}

double workload_jump(const workload *load, const double *values, size_t row) {
    size_t first;
    size_t count = rows_around(load, row, &first);
    return fmax(0, values[row] - percentile_of(values + first, count, NEARBY_PERCENTILE));
}

/* This is asked of nearly every frame, so it counts where workload_jump() sorts. */
bool workload_exceeds_nearby(const workload *load, size_t row, double factor) {
    size_t first;
    size_t count = rows_around(load, row, &first);
    int64_t below = 0;
    for (size_t other = first; other < first + count; other++) {
        below += factor * load->work_us[other] < load->work_us[row];
    }
    return below > percentile_rank((int64_t)count, NEARBY_PERCENTILE);
}

bool workload_is_spike(const workload *load, size_t row) {
    return workload_exceeds_nearby(load, row, SPIKE_FACTOR);
}

double workload_proven_work_us(const workload *load, size_t row) {
    return load->work_us[row] - (load->busy_us ? 0 : load->unphased_work_us[row]);
}

double workload_allocs(const workload *load, size_t first, size_t end) {
    double sum = 0;
    for (size_t row = first; row < end; row++) {
        sum += load->allocs ? amount_at(load->allocs, row) : 1;
    }
    return sum;
}

bool workload_is_lone_burst(const workload *load, size_t row) {
    if (!load->allocs || row == 0 || row + 1 == load->set->count) {
        return false;
    }
    double beside = fmax(load->allocs[row - 1], load->allocs[row + 1]);
    return load->allocs[row] >= HEAVY_ALLOCS && load->allocs[row] > LONE_BURST_FACTOR * beside;
}

bool workload_is_quiet(const workload *load, size_t row) {
    return amount_at(load->allocs, row) < QUIET_ALLOCS_SHARE * load->driving_allocs;
}

/* Lone bursts are left out, or one level's loading would make every other frame quiet. */
static double driving_allocs(const workload *load) {
    double sum = 0;
    double squares = 0;
    for (size_t row = 0; row < load->set->count; row++) {
        double allocs = workload_is_lone_burst(load, row) ? 0 : amount_at(load->allocs, row);
        sum += allocs;
        squares += allocs * allocs;
    }
    return sum > 0 ? squares / sum : 0;
}

static void split_work_from_waiting(workload *load) {
    const frames *set = load->set;
    for (size_t row = 0; row < set->count; row++) {
        double idle_us = 0;
        double phased_us = 0;
        for (size_t i = 0; i < set->series_count; i++) {
            const series *each = &set->series[i];
            if (each->type == SERIES_PHASE) {
                *(each->role == ROLE_IDLE ? &idle_us : &phased_us) += amount_at(each->values, row);
            }
        }
        double awake_us = fmax(0, set->frame_us[row] - idle_us);
        double work_us = load->busy_us ? fmin(load->busy_us[row], awake_us) : awake_us;
        load->work_us[row] = fmax(work_us, fmin(phased_us, awake_us));
        load->unphased_work_us[row] = fmax(0, work_us - phased_us);
        load->unphased_wait_us[row] = awake_us - load->work_us[row];
    }
}

/* A loop that sleeps to its rate looks locked to vsync even while it overruns by a little, so busy
 * time over the budget is slow whatever the frame times say. */
static pattern pattern_of_busy_time(const workload *load) {
    distribution busy_us = {0};
    distribution_add(&busy_us, load->busy_us, load->set->count);
    double budget_us = load->pacing.budget_us;
    pattern found = distribution_percentile(&busy_us, 50) > OVERRUN_BUDGETS * budget_us
                        ? PATTERN_SUSTAINED
                        : pacing_judge(&busy_us, budget_us).pattern;
    distribution_free(&busy_us);
    /* Spikes are hitches, which the frame times show. */
    return found == PATTERN_SPIKES ? PATTERN_HEALTHY : found;
}

static void judge_pacing(workload *load, double budget_us) {
    const frames *set = load->set;
    distribution frame_us = {0};
    distribution_add(&frame_us, set->frame_us, set->count);
    load->pacing = pacing_judge(&frame_us, budget_us);
    distribution_free(&frame_us);

    load->pacing.slow_frames = 0;
    for (size_t row = 0; row < set->count; row++) {
        load->pacing.slow_frames += workload_is_slow(load, row);
    }
    pattern busy = load->busy_us ? pattern_of_busy_time(load) : PATTERN_HEALTHY;
    load->pacing.pattern = busy > load->pacing.pattern ? busy : load->pacing.pattern;
    load->always_slow =
        (double)load->pacing.slow_frames > (1 - LEAST_ON_TIME_SHARE) * (double)set->count;
}

static void add_part(workload *load, const series *from, series_role role, const double *us,
                     double usual_us) {
    /* fmax() makes an unknown usual time zero. */
    APPEND(load->parts, load->part_count, (frame_part){from, role, us, fmax(0, usual_us)});
}

workload workload_measure(const frames *set, double budget_us) {
    workload load = {
        .set = set,
        .busy_us = frames_values(set, SERIES_BUSY),
        .allocs = frames_values(set, SERIES_ALLOCS),
        .work_us = alloc_zeroed(set->count, sizeof(double)),
        .unphased_work_us = alloc_zeroed(set->count, sizeof(double)),
        .unphased_wait_us = alloc_zeroed(set->count, sizeof(double)),
        .usual = alloc_zeroed(set->series_count, sizeof(double)),
    };
    judge_pacing(&load, budget_us);
    split_work_from_waiting(&load);
    load.driving_allocs = driving_allocs(&load);

    load.usual_frame_us = usual_of(&load, set->frame_us);
    add_part(&load, NULL, ROLE_OTHER, load.unphased_work_us,
             usual_of(&load, load.unphased_work_us));
    add_part(&load, NULL, ROLE_IDLE, load.unphased_wait_us, usual_of(&load, load.unphased_wait_us));
    for (size_t i = 0; i < set->series_count; i++) {
        const series *each = &set->series[i];
        load.usual[i] = usual_of(&load, each->values);
        if (each->type == SERIES_PHASE || each->type == SERIES_TRACK) {
            add_part(&load, each, each->role, each->values, load.usual[i]);
            load.has_phases |= each->type == SERIES_PHASE && each->role != ROLE_IDLE;
        }
    }
    return load;
}

void workload_free(workload *load) {
    free(load->work_us);
    free(load->unphased_work_us);
    free(load->unphased_wait_us);
    free(load->parts);
    free(load->usual);
    *load = (workload){0};
}
