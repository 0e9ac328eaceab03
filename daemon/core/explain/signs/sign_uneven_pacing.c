/* Short and long frames strictly by turns: 11, 22, 11, 22 ms is 60 FPS that looks like 45. Random
 * jitter turns in two steps of three, and a loop that makes up for it in three of four. */
#include "sign.h"

enum {
    /* With fewer, chance could give as many turns. */
    LEAST_FRAMES = 50,
    SAMPLE_STEPS = 20001,
};
static const double TURNING_SHARE = 0.98;
/* Nobody sees a swing that is under this share of the mean frame, or under a millisecond. */
static const double SEEN_SWING_SHARE = 0.15;
static const double SEEN_SWING_US = 1000;

/* How much more of a series the long frames hold than the short ones, on average. */
static double mean_swing_us(const workload *load, const double *values, size_t rows) {
    const double *frame_us = load->set->frame_us;
    size_t count = sample_size(rows, SAMPLE_STEPS);
    double sum_us = 0;
    for (size_t i = 0; i < count; i++) {
        size_t row = load->first_play_row + sample_row(rows, SAMPLE_STEPS, i);
        double step_us = amount_at(values, row + 1) - amount_at(values, row);
        sum_us += frame_us[row + 1] > frame_us[row] ? step_us : -step_us;
    }
    return sum_us / (double)count;
}

static bool find(sign_search *run, buffer *message) {
    const workload *load = run->load;
    size_t rows = load->set->count - load->first_play_row - 2;
    size_t count = sample_size(rows, SAMPLE_STEPS), turns = 0;
    for (size_t i = 0; i < count; i++) {
        const double *us =
            load->set->frame_us + load->first_play_row + sample_row(rows, SAMPLE_STEPS, i);
        turns += (us[1] - us[0]) * (us[2] - us[1]) < 0;
    }
    double short_us = distribution_percentile(&load->frame_us, 25);
    double long_us = distribution_percentile(&load->frame_us, 75);
    double mean_us = (short_us + long_us) / 2;
    if (rows < LEAST_FRAMES || (double)turns < TURNING_SHARE * (double)count ||
        long_us - short_us < fmax(SEEN_SWING_US, SEEN_SWING_SHARE * mean_us)) {
        return false;
    }
    buffer_printf(message,
                  "Frames of about %s and %s come strictly by turns. That averages %s, but motion "
                  "is only as smooth as the long ones. ",
                  say_ms(short_us).text, say_ms(long_us).text, say_rate(mean_us).text);
    for (size_t i = 0; i < load->part_count; i++) {
        const frame_part *part = &load->parts[i];
        if (part->series && !part_is_track(part) && part->role != ROLE_IDLE &&
            part->role != ROLE_RENDER &&
            2 * mean_swing_us(load, part->us, rows) > long_us - short_us) {
            buffer_printf(message, "The difference is in %s: share its work out between the two.",
                          part->series->name);
            return true;
        }
    }
    buffer_add_text(
        message, run->is_hung ? HANG_COMES_FIRST
                              : "Look at the frame limiter, the swap queue and frame generation.");
    return true;
}

const sign_rule SIGN_UNEVEN_PACING = {
    .name = "uneven_pacing", .order = 30, .leads = true, .find = find};
