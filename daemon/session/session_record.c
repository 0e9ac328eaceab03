#include "session_record.h"

#include "window.h"

enum {
    /* A frame is judged against those on both sides, so the newest few wait for the next study. */
    CONTEXT_FRAMES = 12,
    /* Causes lag by at most this, for a slow loop or a long window. */
    EXPLAIN_WITHIN_US = 5 * 1000000,
};

static void explain_up_to(session_record *self, size_t end_row) {
    if (self->group && end_row > frames_row_of(&self->window, self->explained_end)) {
        frame_range range = {self->explained_end, self->window.number[end_row - 1] + 1};
        fleet_explain(self->group, &self->window, &self->info, range);
        self->explained_end = range.end;
    }
}

void record_describe(session_record *self, const source_info *info, fleet *all, size_t most_groups,
                     int64_t now_us) {
    fleet_group *group = info->imported ? NULL : fleet_join(all, info, most_groups, now_us);
    if (self->group) {
        explain_up_to(self, group != self->group ? self->window.count : 0);
        fleet_leave(self->group, now_us);
    }
    source_info_free(&self->info);
    self->info = source_info_copy(info);
    self->group = group;
    self->revision++;
}

/* A study costs the same however few frames are new, so it waits until two thirds are. */
static void explain_if_due(session_record *self, size_t size) {
    const frames *window = &self->window;
    size_t first = frames_row_of(window, self->explained_end);
    if (first < window->count &&
        (3 * (window->count - first) >= 2 * size ||
         frames_end_us(window) - window->start_us[first] >= EXPLAIN_WITHIN_US)) {
        size_t waiting = (window->count - first) / 4;
        explain_up_to(self, window->count - (waiting < CONTEXT_FRAMES ? waiting : CONTEXT_FRAMES));
    }
}

void record_add(session_record *self, const delivery *stored) {
    const frames *set = &stored->frames;
    size_t size = stored->receipt.window_frames, piece_rows = size / 3 + 1;
    int64_t first_new = stored->receipt.first_new;
    if (self->group) {
        fleet_count(self->group, stored, &self->info);
    }
    /* A backlog goes in by pieces, so that no frame leaves the window unexplained. */
    for (size_t row = frames_row_of(set, first_new); self->group && set->count - row > piece_rows;
         row += piece_rows) {
        frames piece = {0};
        frame_range range = {set->number[row], set->number[row + piece_rows]};
        frames_append(&piece, set, range);
        window_add(&self->window, size, &piece, range.first);
        frames_free(&piece);
        explain_if_due(self, size);
        first_new = range.end;
    }
    window_add(&self->window, size, set, first_new);
    explain_if_due(self, size);
}

void record_close(session_record *self, int64_t now_us) {
    if (self->group) {
        explain_up_to(self, self->window.count);
        fleet_leave(self->group, now_us);
    }
    source_info_free(&self->info);
    frames_free(&self->window);
}
