/* The loop is locked to a rate that is not its budget's: 30 FPS against the 60 that is assumed.
 * Every frame then looks slow, or at 144 FPS every miss looks fine. The budget is never changed by
 * a guess, so this names the rate and the flag. */
#include "sign.h"

static void say_slower(sign_search *run, buffer *message) {
    const workload *load = run->load;
    double budget_us = load->pacing.budget_us, periods = run->lock.period_us / budget_us;
    double work_us = load->vouched_us
                         ? stretches_median(&run->cut, load->vouched_us, 0, run->cut.count)
                         : UNKNOWN;
    buffer_printf(message, ", so %s counts as slow. ",
                  load->pacing.slow_frames == load->frame_us.count ? "every frame"
                                                                   : "a usual frame");
    if (work_us <= budget_us) {
        buffer_printf(message, "The usual frame's work is only %s. ", say_ms(work_us).text);
    } else if (fabs(periods - rint(periods)) < 0.1) {
        buffer_add_text(message, "It may be capped, or every frame may miss a refresh");
        if (is_known(work_us)) {
            buffer_printf(message, ": the usual frame's work is %s. ", say_ms(work_us).text);
        } else {
            buffer_add_text(message, ". A run with vsync off would tell which. ");
        }
    }
    signs_account_for_waiting(run, 0, SIZE_MAX,
                              "If that rate is not meant, look at the frame limiter, the swap "
                              "interval and power saving. Then see whether the GPU keeps up.");
}

static bool find(sign_search *run, buffer *message) {
    double period_us = run->lock.period_us, budget_us = run->load->pacing.budget_us;
    if (!is_known(period_us) || periods_agree(period_us, budget_us) ||
        signs_have(run, "rate_change")) {
        return false;
    }
    buffer_printf(message, "The game is locked to %s, but is judged against %s",
                  say_rate(period_us).text, say_rate(budget_us).text);
    if (period_us > budget_us) {
        say_slower(run, message);
    } else if (run->lock.on_time_share < 0.995) {
        buffer_printf(message, ", which hides that %s of its frames miss their own rate. ",
                      say_share(1 - run->lock.on_time_share).text);
    } else {
        buffer_add_text(message, ", so a frame could miss its own rate and not count as slow. ");
    }
    buffer_printf(message, "If that rate is meant, give --target-fps %s", say_fps(period_us).text);
    if (run->speak->target[0]) {
        buffer_printf(message, ", or set it in the game%s", run->speak->target);
    }
    buffer_add_text(message, ".");
    return true;
}

const sign_rule SIGN_OTHER_RATE = {.name = "other_rate", .order = 20, .leads = true, .find = find};
