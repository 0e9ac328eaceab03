#include "capture_facts.h"

#include <stdlib.h>

enum {
    MAX_TEXT_BYTES = 127, /* of a tag or a marker, in docs/protocol.md */
    MAX_TARGET_FPS = 10000,
};

/* Generated frames are presented in bursts, so that neighbours differ by about twice the mean.
 * A game's own hitches come nowhere near half of it. */
static const double UNEVEN_STEP_SHARE = 0.5;

static char *import_cut(span text) {
    char *valid = span_import(span_trim(text));
    size_t length = strnlen(valid, MAX_TEXT_BYTES);
    while ((valid[length] & 0xc0) == 0x80) {
        length--;
    }
    valid[length] = '\0';
    return valid;
}

void capture_set_tag(source_info *info, const char *name, span text) {
    char *valid = import_cut(text);
    source_info_set_tag(info, name, valid);
    free(valid);
}

void capture_add_marker(frames *set, int64_t number, span text) {
    char *valid = import_cut(text);
    if (*valid) {
        frames_add_marker(set, number, valid);
    }
    free(valid);
}

void capture_set_target(source_info *info, double fps) {
    if (fps >= 1 && fps <= MAX_TARGET_FPS) {
        info->target_fps = round(fps * 100) / 100;
    }
}

void pacing_gauge_add(pacing_gauge *self, double present_ms, double display_ms) {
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

void pacing_gauge_advise(const pacing_gauge *self, const char *display_column, source_info *info) {
    if (self->present_steps_ms > UNEVEN_STEP_SHARE * self->total_ms &&
        self->display_steps_ms < self->present_steps_ms / 2) {
        source_info_add_note(info,
                             "Frames were presented unevenly but displayed evenly, as with frame "
                             "generation. For what the player saw, give --column %s.",
                             display_column);
    }
}
