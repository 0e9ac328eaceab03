#include "causes.h"

#include "pauses.h"
#include "starvation.h"

#include <stdlib.h>

/* A track sets the pace when it is about as long as both the budget and the frame's own work, or
 * longer, and fills at least half of the frame, which vsync may have rounded up. */
static const double LIMITING_SHARE_OF_WORK = 0.85;
static const double LIMITING_SHARE_OF_FRAME = 0.5;
/* A game that is never on time is held against one whose parts fill this share of the budget. */
static const double GOOD_FRAME_SHARE = 0.5;

#define CAUSE_WORD(constant, word) [constant] = (word),

const char *cause_name(cause which) {
    static const char *const NAMES[] = {
        [CAUSE_NONE] = "none", [CAUSE_MIXED] = "mixed", EACH_CAUSE(CAUSE_WORD)};
    return NAMES[which];
}

static cause cause_of_role(series_role role) {
    switch (role) {
    case ROLE_GC:
        return CAUSE_GC;
    case ROLE_RENDER:
        return CAUSE_RENDER;
    case ROLE_LOGIC:
        return CAUSE_LOGIC;
    case ROLE_PHYSICS:
        return CAUSE_PHYSICS;
    case ROLE_GPU:
        return CAUSE_GPU;
    case ROLE_IO:
        return CAUSE_IO;
    default:
        return CAUSE_OTHER;
    }
}

causes causes_study(const frames *set, double budget_us) {
    causes study = {.load = workload_measure(set, budget_us)};
    study.heap = heap_curve_read(&study.load);
    study.collections = collections_find(&study.load, &study.heap);
    study.pause_us = pauses_estimate(&study.load, &study.collections);
    study.starved_us = starvation_estimate(&study);
    return study;
}

void causes_free(causes *study) {
    workload_free(&study->load);
    heap_curve_free(&study->heap);
    collections_free(&study->collections);
    free(study->pause_us);
    free(study->starved_us);
    study->pause_us = study->starved_us = NULL;
}

static double excess_over_usual(const workload *load, const frame_part *part, double us) {
    double scale = 1;
    if (load->always_slow) {
        scale = GOOD_FRAME_SHARE * load->pacing.budget_us / load->usual_frame_us;
    }
    return us - scale * part->usual_us;
}

/* A thread or GPU that runs a frame behind holds up the frame after its own. */
static blame blame_limiting_track(const workload *load, size_t row) {
    double least_us = fmax(LIMITING_SHARE_OF_WORK *
                               fmax(workload_proven_work_us(load, row), load->pacing.budget_us),
                           LIMITING_SHARE_OF_FRAME * load->set->frame_us[row]);
    blame found = {0};
    for (size_t i = 0; i < load->part_count; i++) {
        const frame_part *part = &load->parts[i];
        if (!part_is_track(part) || part->role == ROLE_IDLE || part->role == ROLE_GC) {
            continue;
        }
        double us = amount_at(part->us, row);
        us = us < least_us && row > 0 ? amount_at(part->us, row - 1) : us;
        if (us >= least_us) {
            least_us = us;
            found = (blame){cause_of_role(part->role), false, excess_over_usual(load, part, us),
                            part, us};
        }
    }
    return found;
}

/* Work that overran is the cause of the wait for the next vsync too. */
static bool can_be_blamed(const workload *load, const frame_part *part, size_t row) {
    return !part_is_track(part) && part->role != ROLE_GC &&
           (part->role != ROLE_IDLE || load->work_us[row] < load->pacing.budget_us);
}

/* A pause lies inside whichever parts it interrupted. The rest of the frame's jump is taken to be
 * in the part that jumped most, and a pause that the work cannot hold is in the wait. Only
 * `running_share` of each part's time was its own. */
static blame blame_own_thread(const workload *load, size_t row, double pause_us,
                              double running_share) {
    const frame_part *jumped = pause_us > 0 ? part_that_jumped(load, row) : NULL;
    double work_jump_us = jumped ? workload_jump(load, load->work_us, row) : 0;
    double own_jump_us = fmax(0, work_jump_us - pause_us);
    double by_cause_us[CAUSE_COUNT] = {0};
    blame most[CAUSE_COUNT] = {0};
    for (size_t i = 0; i < load->part_count; i++) {
        const frame_part *part = &load->parts[i];
        if (!can_be_blamed(load, part, row)) {
            continue;
        }
        double us = amount_at(part->us, row);
        if (jumped && part->role != ROLE_IDLE) {
            us -= fmax(0, workload_jump(load, part->us, row) - (part == jumped ? own_jump_us : 0));
        } else if (part->us == load->unphased_wait_us) {
            us -= fmax(0, pause_us - work_jump_us);
        }
        cause kind = cause_of_role(part->role);
        double excess_us = fmax(0, excess_over_usual(load, part, us * running_share));
        by_cause_us[kind] += excess_us;
        if (!most[kind].part || excess_us > most[kind].excess_us) {
            most[kind] = (blame){kind, false, excess_us, part, amount_at(part->us, row)};
        }
    }
    cause worst = CAUSE_OTHER;
    for (cause kind = 0; kind < CAUSE_COUNT; kind++) {
        worst = by_cause_us[kind] > by_cause_us[worst] ? kind : worst;
    }
    most[worst].excess_us = by_cause_us[worst];
    return most[worst];
}

static const frame_part *part_that_paused(const workload *load, size_t row) {
    for (size_t i = 0; i < load->part_count; i++) {
        const frame_part *part = &load->parts[i];
        if (part->role == ROLE_GC && !part_is_track(part) && part->us[row] > 0) {
            return part;
        }
    }
    return part_that_jumped(load, row);
}

blame causes_blame(const causes *study, size_t row) {
    const workload *load = &study->load;
    double pause_us = fmin(study->pause_us[row], load->set->frame_us[row]);
    blame found = blame_limiting_track(load, row);
    if (found.part) {
        return found;
    }
    double starved_us = amount_at(study->starved_us, row);
    if (starvation_explains(load, row, starved_us)) {
        const frame_part *part = part_that_jumped(load, row);
        return (blame){CAUSE_STARVED, false, starved_us, part, amount_at(part->us, row)};
    }
    double running_share = starved_us > 0 ? 1 - starved_us / load->set->frame_us[row] : 1;
    found = blame_own_thread(load, row, pause_us, running_share);
    pause_us *= running_share;
    if (pause_us > found.excess_us) {
        bool suspected = !study->collections.known && !study->collections.reported_pause_us;
        const frame_part *part = part_that_paused(load, row);
        return (blame){CAUSE_GC, suspected, pause_us, part, amount_at(part->us, row)};
    }
    return found;
}
