#include "capture_facts.h"

#include "capture_format.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    MAX_TEXT_BYTES = 127, /* of a tag or a marker, in docs/protocol.md */
    MAX_TARGET_FPS = 10000,
};

/* Present() itself takes less than the rest of this, so busy time above it shows no wait. */
static const double FILLED_SHARE = 0.9;
/* A longer frame than this many usual ones is a hitch, which work may well fill. */
static const double USUAL_FRAME_RATIO = 1.25;
/* More usual frames than this are not filled by chance. */
static const double MOST_FILLED_FRAMES = 0.05;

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

void capture_note_count(source_info *info, const char *what, int64_t count) {
    if (count > 0) {
        source_info_add_note(info, "%s: %" PRId64 ".", what, count);
    }
}

void capture_note_rows(source_info *info, const char *what, occurrences rows) {
    if (rows.count > 0) {
        source_info_add_note(info, "%s: %" PRId64 ", from line %" PRId64 ".", what, rows.count,
                             rows.line);
    }
}

double capture_duration_us(const decimal *milliseconds) {
    int64_t whole;
    bool fits =
        decimal_round(milliseconds, IN_MS, &whole) && whole >= 0 && whole <= MAX_DURATION_US;
    return fits ? (double)whole : UNKNOWN;
}

void capture_drop_busy_if_waiting(frames *set, source_info *info) {
    const series *busy = frames_find(set, SERIES_BUSY, "");
    if (!busy) {
        return;
    }
    double total_us = 0, filled = 0;
    for (size_t row = 0; row < set->count; row++) {
        total_us += set->frame_us[row];
    }
    double longest_usual_us = USUAL_FRAME_RATIO * total_us / (double)set->count;
    for (size_t row = 0; row < set->count; row++) {
        filled += set->frame_us[row] <= longest_usual_us &&
                  busy->values[row] > FILLED_SHARE * set->frame_us[row];
    }
    if (filled > MOST_FILLED_FRAMES * (double)set->count) {
        for (size_t row = 0; row < set->count; row++) {
            busy->values[row] = UNKNOWN;
        }
        source_info_add_note(info, "The CPU's busy time fills ordinary frames, so it may include a "
                                   "limiter's wait. It is not counted as work.");
    }
}
