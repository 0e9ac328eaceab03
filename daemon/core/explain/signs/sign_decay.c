/* A phase grows steadily through the run: update from 2 to 11 ms, as `listeners` goes from 100 to
 * 12,000. The game may still be on time, so this says when it will not be.
 *
 * Steadily means that each quarter of the run is above the one before by a fair part of the whole
 * rise. A step to a heavier scene fails that, and so does a warm-up that has levelled off. A level
 * that gets busier on purpose passes, and the counter is there to tell the reader so. */
#include "sign.h"

#include "line_fit.h"

enum {
    LEAST_STRETCHES = 8,
    QUARTERS = 4,
};
/* A shared machine drifts like this over a few seconds. So a shorter run must reach its budget, or
 * grow by more than a machine does. */
static const double LEAST_RUN_US = 10e6;
static const double SHORT_RUN_FACTOR = 3;
/* From the first quarter to the last, it grew by this factor and by this share of the budget. */
static const double LEAST_FACTOR = 1.3;
static const double LEAST_BUDGET_SHARE = 0.05;
/* Each of the three steps between quarters holds this much of the rise; a third if it is even. */
static const double LEAST_STEP_SHARE = 0.08;
static const double MOST_STEP_SHARE = 0.7;
/* The stretches lie this well on a line, against time or against a counter. */
static const double LEAST_CORRELATION = 0.9;

/* How much a series rose from its first quarter to its last, or 0 if it did not rise steadily. */
static double steady_rise_us(const stretches *cut, const double *us) {
    double quarter_us[QUARTERS];
    for (size_t i = 0; i < QUARTERS; i++) {
        quarter_us[i] =
            stretches_median(cut, us, cut->count * i / QUARTERS, cut->count * (i + 1) / QUARTERS);
    }
    double rise_us = quarter_us[QUARTERS - 1] - quarter_us[0];
    bool steady = quarter_us[QUARTERS - 1] >= LEAST_FACTOR * quarter_us[0];
    for (size_t i = 1; i < QUARTERS; i++) {
        double share = (quarter_us[i] - quarter_us[i - 1]) / rise_us;
        steady &= share >= LEAST_STEP_SHARE && share <= MOST_STEP_SHARE;
    }
    line_fit line = {0};
    for (size_t i = 0; steady && i < cut->count; i++) {
        line_fit_add(&line, (double)i, stretches_median(cut, us, i, i + 1));
    }
    return steady && line_fit_correlation(&line) >= LEAST_CORRELATION ? rise_us : 0;
}

static void say_counter(const sign_search *run, const frame_part *part, buffer *message) {
    const stretches *cut = &run->cut;
    const series *best = NULL;
    double best_correlation = LEAST_CORRELATION;
    for (size_t i = 0; i < cut->set->series_count; i++) {
        const series *each = &cut->set->series[i];
        line_fit line = {0};
        for (size_t at = 0; each->type == SERIES_COUNTER && at < cut->count; at++) {
            line_fit_add(&line, stretches_median(cut, each->values, at, at + 1),
                         stretches_median(cut, part->us, at, at + 1));
        }
        if (line_fit_correlation(&line) > best_correlation) {
            best_correlation = line_fit_correlation(&line);
            best = each;
        }
    }
    if (best) {
        buffer_printf(
            message, ", as %s goes from %s to %s", best->name,
            say_roughly(stretches_median(cut, best->values, 0, 1)).text,
            say_roughly(stretches_median(cut, best->values, cut->count - 1, cut->count)).text);
    }
    buffer_add_text(message, ".");
}

/* The time that the frame needs, where the growing part may be a track. */
static const double *demand_us(const workload *load, const frame_part *part) {
    return part_is_track(part) ? part->us : load->vouched_us ? load->vouched_us : load->work_us;
}

static void say_outlook(const sign_search *run, const double *us, buffer *message) {
    const stretches *cut = &run->cut;
    double budget_us = run->load->pacing.budget_us;
    size_t over = cut->count;
    while (over > 0 && stretches_median(cut, us, over - 1, over) > budget_us) {
        over--;
    }
    if (over < cut->count) {
        if (over > 0) {
            buffer_printf(message, " The work passed the budget at about %s.",
                          say_seconds(stretches_time_us(cut, over)).text);
        }
        return;
    }
    line_fit line = {0};
    for (size_t i = cut->count / 2; i < cut->count; i++) {
        line_fit_add(&line, (stretches_time_us(cut, i) + stretches_time_us(cut, i + 1)) / 2,
                     stretches_median(cut, us, i, i + 1));
    }
    double left_us = line.mean_x + (budget_us - line.mean_y) / line_fit_slope(&line) -
                     stretches_time_us(cut, cut->count);
    if (line_fit_slope(&line) > 0) {
        buffer_printf(message, " At this rate the work would pass the budget in about %s more.",
                      say_seconds(fmax(1e6, left_us)).text);
    }
}

static bool find(sign_search *run, buffer *message) {
    const workload *load = run->load;
    const stretches *cut = &run->cut;
    if (cut->count < LEAST_STRETCHES || signs_have(run, "device_slowed") ||
        signs_have(run, "spiral")) {
        return false;
    }
    const frame_part *grown = NULL;
    double most_us = LEAST_BUDGET_SHARE * load->pacing.budget_us;
    for (size_t i = 0; i < load->part_count; i++) {
        const frame_part *part = &load->parts[i];
        double rise_us = part->role == ROLE_IDLE ? 0 : steady_rise_us(cut, part->us);
        if (rise_us > most_us) {
            most_us = rise_us;
            grown = part;
        }
    }
    if (!grown) {
        return false;
    }
    double first_us = stretches_median(cut, grown->us, 0, 1);
    double last_us = stretches_median(cut, grown->us, cut->count - 1, cut->count);
    if (stretches_time_us(cut, cut->count) - stretches_time_us(cut, 0) < LEAST_RUN_US &&
        last_us < SHORT_RUN_FACTOR * first_us &&
        stretches_median(cut, demand_us(load, grown), cut->count - 1, cut->count) <
            load->pacing.budget_us) {
        return false;
    }
    buffer_printf(message, "Through the run, %s grows steadily from %s to %s",
                  say_part(load, grown).text, say_ms(first_us).text, say_ms(last_us).text);
    say_counter(run, grown, message);
    say_outlook(run, demand_us(load, grown), message);
    buffer_add_text(message, " Unless the scene is meant to grow, look for something that is added "
                             "and never removed.");
    if (!load->has_phases) {
        buffer_add_text(message, " A device that heats up would look the same, and phases would "
                                 "tell them apart.");
    }
    return true;
}

const sign_rule SIGN_DECAY = {.name = "decay", .order = 60, .find = find};
