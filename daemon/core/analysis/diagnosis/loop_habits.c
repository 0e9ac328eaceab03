/* The habits come from the samples of the host that cover no slow frame. If 15 frames of 16.7 ms
 * ran for 60 ms and waited 10 for a CPU, then a frame runs for 4 ms, and the loop sleeps for the
 * rest. */
#include "loop_habits.h"

#include "alloc.h"

/* A loop that is on the CPU or queued for it for this share of its time does not sleep. */
static const double RUNNABLE_SHARE = 0.9;
/* By chance a fifth of the late frames do. With vsync nearly all do, unless the host wakes it late.
 */
static const double ROUNDED_SHARE = 0.6;
enum {
    LIGHT_PERCENTILE = 25,
    /* The ends of a sample are up to a frame out, so fewer frames than this show little. */
    LEAST_CLEAN_FRAMES = 20,
};

static bool ends_on_a_later_refresh(const workload *load, size_t row) {
    double budgets = load->set->frame_us[row] / load->pacing.budget_us;
    return rint(budgets) > 1 && fabs(budgets - rint(budgets)) <= REFRESH_MARGIN;
}

/* On a host so busy that few samples are clean, the lighter ones show what is usual. */
static void take_light_samples(const workload *load, const double *cpu_us, const double *waited_us,
                               loop_habits *habits) {
    const frames *set = load->set;
    double *ran_us = NULL, *slept_us = NULL, span_us = 0;
    size_t count = 0, slept_count = 0;
    for (size_t row = 0, first = 0; row < set->count; row++) {
        span_us += set->frame_us[row];
        if (is_known(cpu_us[row])) {
            double rows = (double)(row + 1 - first);
            APPEND(ran_us, count, cpu_us[row] / rows);
            APPEND(slept_us, slept_count,
                   fmax(0, span_us - cpu_us[row] - amount_at(waited_us, row)) / rows);
            first = row + 1;
            span_us = 0;
        }
    }
    double light_us = percentile_of(ran_us, count, LIGHT_PERCENTILE);
    if (light_us <= load->pacing.budget_us) {
        habits->usual_cpu_us = light_us;
        habits->usual_sleep_us = percentile_of(slept_us, count, 50);
    }
    free(ran_us);
    free(slept_us);
}

loop_habits loop_habits_of(const workload *load) {
    const frames *set = load->set;
    const pacing *paced = &load->pacing;
    loop_habits habits = {.period_us = paced->loop == LOOP_UNEVEN
                                           ? fmax(paced->budget_us, paced->usual_long_us)
                                           : fmin(paced->budget_us, load->usual_frame_us),
                          .usual_sleep_us = UNKNOWN,
                          .marks_wait = load->busy_us != NULL};
    for (size_t i = 0; i < load->part_count; i++) {
        const frame_part *part = &load->parts[i];
        habits.marks_wait |= part->series && !part_is_track(part) && part->role == ROLE_IDLE;
    }
    const double *cpu_us = frames_values(set, SERIES_THREAD_CPU);
    const double *waited_us = frames_values(set, SERIES_RUN_QUEUE);
    if (!cpu_us && !frames_values(set, SERIES_FRAME_CPU) && !frames_values(set, SERIES_THROTTLED) &&
        !waited_us) {
        return habits;
    }

    struct {
        double frames, frame_us, work_us, cpu_us, waited_us;
    } good = {0}, since = {0};
    double slow = 0, rounded = 0;
    bool is_clean = false; /* the first sample may reach back before these frames */
    for (size_t row = 0; row < set->count; row++) {
        if (workload_is_slow(load, row)) {
            is_clean = false;
            slow++;
            rounded += ends_on_a_later_refresh(load, row);
            continue;
        }
        since.frames++;
        since.frame_us += set->frame_us[row];
        since.work_us += load->work_us[row];
        /* Without samples of the CPU time, all the work is taken to be on it. */
        if (cpu_us && !is_known(cpu_us[row])) {
            continue;
        }
        /* A sample is taken during the next frame, so a slow one there spoils it too. */
        if (is_clean && row + 1 < set->count && !workload_is_slow(load, row + 1)) {
            good.frames += since.frames;
            good.frame_us += since.frame_us;
            good.work_us += since.work_us;
            good.cpu_us += cpu_us ? cpu_us[row] : workload_proven_work_us(load, row);
            good.waited_us += amount_at(waited_us, row);
        }
        since.frames = since.frame_us = since.work_us = 0;
        is_clean = true;
    }
    habits.rounds_up =
        rounded > ROUNDED_SHARE * slow && (paced->loop == LOOP_LOCKED || load->always_slow);
    if (good.frames > 0) {
        habits.usual_cpu_us = fmin(good.cpu_us, good.work_us) / good.frames;
        habits.usual_sleep_us = fmax(0, good.frame_us - good.cpu_us - good.waited_us) / good.frames;
        habits.spins = good.cpu_us + good.waited_us >= RUNNABLE_SHARE * good.frame_us;
    }
    if (good.frames < LEAST_CLEAN_FRAMES && cpu_us) {
        take_light_samples(load, cpu_us, waited_us, &habits);
    }
    if (good.frames > 0 && habits.spins && load->wait_holder) {
        /* It spins in a part that passes for work, so only the other parts show the work. */
        habits.usual_cpu_us = fmax(0, habits.usual_cpu_us - load->wait_holder->usual_us);
    }
    return habits;
}

/* The part of the frame in which the loop's wait must lie. */
static double room_to_wait_us(const loop_habits *habits, const workload *load, size_t row) {
    if (habits->marks_wait) {
        return load->set->frame_us[row] - load->work_us[row];
    }
    if (load->wait_holder) {
        return amount_at(load->wait_holder->us, row);
    }
    return habits->spins ? 0 : load->unphased_work_us[row];
}

double loop_refresh_wait_us(const loop_habits *habits, const workload *load, size_t row) {
    return habits->rounds_up && ends_on_a_later_refresh(load, row)
               ? fmin(room_to_wait_us(habits, load, row), load->pacing.budget_us)
               : 0;
}

double loop_own_wait_us(const loop_habits *habits, const workload *load, size_t row) {
    double usual_us = fmax(0, habits->period_us - habits->usual_cpu_us);
    double room_us = room_to_wait_us(habits, load, row);
    /* After an overrun a limiter sleeps for its usual time or not at all. */
    bool skipped =
        load->set->frame_us[row] - room_us > load->pacing.budget_us && 2 * room_us < usual_us;
    return fmax(loop_refresh_wait_us(habits, load, row), skipped ? 0 : fmin(room_us, usual_us));
}
