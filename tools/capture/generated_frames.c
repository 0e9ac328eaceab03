/* A generated frame is a row of its own, and is left out. The game's frames must still add up to
 * the time that passed. For a game frame of 20 ms with one generated frame, the two rows have:
 *
 *     generated  game's
 *         0        20     FrameTime in PresentMon 2, and what CapFrameX makes of it
 *        20        20     MsBetweenPresents from 2.3.1, where one present is displayed twice (AFMF)
 *         9        11     the same, where the generated frame has a present of its own (XeSS)
 *
 * So the time of each present is counted once, and goes to the game's next frame. */
#include "generated_frames.h"

#include <inttypes.h>

/* Generated frames are presented in bursts, so that neighbours differ by about twice the mean.
 * A game's own hitches come nowhere near half of it. */
static const double UNEVEN_STEP_SHARE = 0.5;

void generated_frames_leave_out(generated_frames *self, double present_ms, bool is_same_present) {
    self->count++;
    self->pending_ms += present_ms > 0 && !is_same_present ? present_ms : 0;
}

double generated_frames_keep(generated_frames *self, double present_ms, bool is_same_present) {
    double more_ms = self->pending_ms - (is_same_present ? present_ms : 0);
    self->pending_ms = 0;
    return more_ms > 0 ? more_ms : 0;
}

void generated_frames_gauge(generated_frames *self, double present_ms, double display_ms) {
    /* A frame that was never displayed makes the display's steps look even. */
    bool displayed = present_ms >= 0 && display_ms > 0;
    if (displayed && self->last_display_ms > 0) {
        self->present_steps_ms += fabs(present_ms - self->last_present_ms);
        self->display_steps_ms += fabs(display_ms - self->last_display_ms);
    }
    self->total_ms += present_ms >= 0 ? present_ms : 0;
    self->last_present_ms = present_ms;
    self->last_display_ms = displayed ? display_ms : 0;
}

void generated_frames_note(const generated_frames *self, const char *display_column,
                           source_info *info) {
    phrase advice = display_column
                        ? phrase_of(" For what the player saw, give --column %s.", display_column)
                        : (phrase){""};
    if (self->is_labelled) {
        source_info_add_note(
            info, "Generated frames are not the game's, and are left out: %" PRId64 ".%s",
            self->count, advice.text);
    } else if (self->count > 1) {
        source_info_add_note(
            info,
            "Frames that took the game no time, as generated ones do, are left out: %" PRId64 ".%s",
            self->count, advice.text);
    } else if (self->count == 1) {
        source_info_add_note(info, "One frame that took the game no time is left out.");
    }
    if (self->present_steps_ms > UNEVEN_STEP_SHARE * self->total_ms &&
        self->display_steps_ms < self->present_steps_ms / 2) {
        source_info_add_note(
            info,
            "Frames were presented unevenly but displayed evenly, as with frame generation.%s",
            advice.text);
    }
}
