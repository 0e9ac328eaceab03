#include "picker.h"

#include "tally.h"

#define MS 1e6
#define SECOND 1e9

/* As in docs/metrics.md: a game within 10% of its budget is locked to it, and jitters. */
#define LOCKED_SHARE 0.1
#define LOCKED_SLOW_BUDGETS 1.35
/* A frame stands out from its neighbours at this many of their lengths. */
#define STANDS_OUT 1.25
/* Or if it ran for half as long again as they do, and by more than two samples could be chance. */
#define LEAST_EXTRA_RUNNING_NS (9 * MS)
/* What is usual follows a change of scene within a second or so. */
#define LEARNING_RATE (1.0 / 32)

/* The time between usual frames is this share of the session's age, within these bounds. */
#define GAP_SHARE (1.0 / 12)
#define SHORTEST_GAP_NS (100 * MS)
#define LONGEST_GAP_NS SECOND
#define EAGER_GAP_NS (250 * MS)
#define EAGER_FOR_NS (2 * SECOND)
/* A quick frame seldom has a sample, so enough of them are picked in a row to fill this time. */
#define PICKED_RUN_NS (12 * MS)
#define LONGEST_RUN_FRAMES 32

/* A call takes up to 8 bytes on the wire. A usual frame has about 60 calls, and a hitch 300. */
#define USUAL_CALLS_A_SECOND 80.0
#define USUAL_CALLS_AT_ONCE 2500.0
#define SLOW_CALLS_A_SECOND 4000.0
#define SLOW_CALLS_AT_ONCE 40000.0
#define SLOW_AS_USUAL_PRICE 10

static double at_most(double value, double most) {
    return value < most ? value : most;
}

static double at_least(double value, double least) {
    return value > least ? value : least;
}

static frame_pick judge(const frame_picker *picker, const picked_frame *frame) {
    double usual_ns = picker->usual_length_ns, budget_ns = frame->budget_ns;
    bool is_locked = usual_ns > (1 - LOCKED_SHARE) * budget_ns;
    bool is_late = frame->length_ns > (is_locked ? LOCKED_SLOW_BUDGETS : 1) * budget_ns;
    bool is_overworked = frame->running_ns - picker->usual_running_ns >
                         at_least(picker->usual_running_ns / 2, LEAST_EXTRA_RUNNING_NS);
    if (is_overworked || (is_late && frame->length_ns > STANDS_OUT * usual_ns)) {
        return PICK_SLOW;
    }
    return is_late ? PICK_SLOW_AS_USUAL : PICK_NONE;
}

/* The length steps towards the median, which no hitch can drag. */
static void learn(frame_picker *picker, const picked_frame *frame) {
    bool is_longer = frame->length_ns > picker->usual_length_ns;
    picker->usual_length_ns *= is_longer ? 1 + LEARNING_RATE : 1 - LEARNING_RATE;
    picker->usual_length_ns = at_least(picker->usual_length_ns, 1);
    double most_ns = 2 * picker->usual_running_ns + LEAST_EXTRA_RUNNING_NS;
    picker->usual_running_ns +=
        LEARNING_RATE * (at_most(frame->running_ns, most_ns) - picker->usual_running_ns);
}

/* By chance, so that the picks do not fall in step with work that is done every Nth frame. */
static uint64_t frames_in_gap(frame_picker *picker, double gap_ns) {
    uint64_t frames = (uint64_t)(gap_ns / picker->usual_length_ns);
    return frames / 2 + roll_below(&picker->dice, frames + 1);
}

static bool is_drawn(frame_picker *picker) {
    if (picker->frames_to_skip > 0) {
        picker->frames_to_skip--;
        return false;
    }
    if (picker->frames_to_pick > 0) {
        picker->frames_to_pick--;
    } else {
        /* The next run is planned now, so that nothing just before it has a say. */
        picker->frames_to_pick =
            (uint64_t)at_most(PICKED_RUN_NS / picker->usual_length_ns, LONGEST_RUN_FRAMES - 1);
        double longest_ns = picker->age_ns < picker->eager_until_ns ? EAGER_GAP_NS : LONGEST_GAP_NS;
        picker->frames_to_skip = frames_in_gap(
            picker, at_most(at_least(GAP_SHARE * picker->age_ns, SHORTEST_GAP_NS), longest_ns));
    }
    return picker->usual_calls_spent < USUAL_CALLS_AT_ONCE;
}

frame_pick fwi_pick_frame(frame_picker *picker, const picked_frame *frame) {
    if (picker->usual_length_ns == 0) {
        picker->usual_length_ns = frame->budget_ns;
        picker->usual_running_ns = at_most(frame->running_ns, frame->budget_ns);
    }
    bool drawn = is_drawn(picker);
    frame_pick pick = judge(picker, frame);
    learn(picker, frame);
    double seconds = frame->length_ns / SECOND;
    picker->age_ns += frame->length_ns;
    picker->usual_calls_spent =
        at_least(picker->usual_calls_spent - USUAL_CALLS_A_SECOND * seconds, 0);
    picker->slow_calls_spent =
        at_least(picker->slow_calls_spent - SLOW_CALLS_A_SECOND * seconds, 0);

    if (pick == PICK_SLOW && picker->slow_calls_spent < SLOW_CALLS_AT_ONCE) {
        if (picker->age_ns >= picker->eager_until_ns && picker->frames_to_skip > 0) {
            picker->frames_to_skip = frames_in_gap(picker, SHORTEST_GAP_NS);
        }
        picker->eager_until_ns = picker->age_ns + EAGER_FOR_NS;
        return pick;
    }
    if (pick == PICK_SLOW_AS_USUAL && picker->slow_calls_spent < SLOW_CALLS_AT_ONCE / 2) {
        return pick;
    }
    return drawn ? PICK_USUAL : PICK_NONE;
}

void fwi_pick_charge(frame_picker *picker, frame_pick pick, size_t calls) {
    /* Near a slow frame, usual ones are worth as much as it is. */
    bool is_for_slow = pick != PICK_USUAL || (picker->age_ns < picker->eager_until_ns &&
                                              picker->slow_calls_spent < SLOW_CALLS_AT_ONCE / 2);
    double price = (double)calls * (pick == PICK_SLOW_AS_USUAL ? SLOW_AS_USUAL_PRICE : 1);
    *(is_for_slow ? &picker->slow_calls_spent : &picker->usual_calls_spent) += price;
}
