#include "pattern_wording.h"

#include "wording.h"

/* The frames of play. */
typedef struct {
    double p50_us, p95_us, p99_us, max_us, mean_us;
    int64_t count, slow, hitches;
} play_figures;

static play_figures measure_play(const workload *load) {
    const distribution *all = &load->frame_us;
    play_figures play = {.count = all->count - (int64_t)load->first_play_row,
                         .slow = load->pacing.slow_frames,
                         .hitches = load->pacing.hitches};
    double sum_us = all->sum;
    for (size_t row = 0; row < load->first_play_row; row++) {
        play.slow -= workload_is_slow(load, row);
        play.hitches -= load->set->frame_us[row] > load->pacing.hitch_us;
        sum_us -= load->set->frame_us[row];
    }
    play.p50_us = distribution_percentile(all, 50);
    play.p95_us = distribution_percentile(all, 95);
    play.p99_us = distribution_percentile(all, 99);
    play.max_us = load->set->frame_us[workload_longest_row(load)];
    play.mean_us = sum_us / (double)play.count;
    return play;
}

static void say_figures(const pacing *judged, const play_figures *play, buffer *out) {
    phrase p50 = say_ms(play->p50_us), p99 = say_ms(play->p99_us);
    const char *p50_is = play->p50_us <= judged->slow_us ? "fine at " : "";
    switch (judged->pattern) {
    case PATTERN_SUSTAINED:
        buffer_printf(out, "%s slow. P50 is %s, and the game runs at %s",
                      play->slow == play->count ? "every frame is" : "most frames are", p50.text,
                      say_rate(play->mean_us).text);
        break;
    case PATTERN_INTERMITTENT:
        buffer_printf(out, "P50 is %s%s, but %s of the frames are slow. P95 is %s and P99 %s",
                      p50_is, p50.text, say_share((double)play->slow / (double)play->count).text,
                      say_ms(play->p95_us).text, p99.text);
        break;
    case PATTERN_SPIKES:
        if (play->p99_us > judged->slow_us) {
            buffer_printf(out, "P50 is fine at %s, but P99 is %s", p50.text, p99.text);
        } else {
            buffer_printf(out, "P50 is fine at %s and P99 at %s, but %s far over", p50.text,
                          p99.text, play->hitches == 1 ? "one frame is" : "a few frames are");
        }
        break;
    default:
        buffer_printf(out, "P50 is %s and P99 %s", p50.text, p99.text);
    }
}

void pattern_say(const workload *load, buffer *out) {
    const pacing *judged = &load->pacing;
    play_figures play = measure_play(load);
    buffer_printf(out, "%s: ", pattern_name(judged->pattern));
    say_figures(judged, &play, out);
    if (judged->loop == LOOP_UNEVEN) {
        buffer_printf(out,
                      ". Frames of up to %s are usual, and shorter ones make up for them, so the "
                      "loop keeps to its budget of",
                      say_ms(judged->usual_long_us).text);
    } else {
        buffer_add_text(out, judged->loop == LOOP_LOCKED && judged->pattern != PATTERN_SUSTAINED
                                 ? ". Frames are locked to the budget of"
                                 : ". The budget is");
    }
    buffer_printf(out, " %s, with %s; the longest frame%s took %s.", say_ms(judged->budget_us).text,
                  play.hitches > 0 ? counted(play.hitches, "hitch", "hitches").text : "no hitches",
                  load->first_play_row > 0 ? " after start-up" : "", say_ms(play.max_us).text);
}
