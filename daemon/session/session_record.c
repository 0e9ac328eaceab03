#include "session_record.h"

enum {
    /* A frame is judged against those on both sides, so the newest few wait for the next study. */
    CONTEXT_FRAMES = 12,
    /* Causes lag by at most this, for a slow loop or a long window. */
    EXPLAIN_WITHIN_US = 5 * 1000000,
};

static void explain_up_to(session_record *self, size_t end_row) {
    if (self->group && end_row > frames_row_of(&self->window.rows, self->explained_end)) {
        frame_range range = {self->explained_end, self->window.rows.number[end_row - 1] + 1};
        fleet_explain(self->group, &self->window, &self->info, range);
        self->explained_end = range.end;
    }
}

void record_describe(session_record *self, const source_info *info, fleet *all, size_t most_groups,
                     int64_t now_us) {
    fleet_group *group = info->imported ? NULL : fleet_join(all, info, most_groups, now_us);
    if (self->group) {
        explain_up_to(self, group != self->group ? self->window.rows.count : 0);
        fleet_leave(self->group, now_us);
    }
    source_info_free(&self->info);
    self->info = source_info_copy(info);
    self->group = group;
    self->revision++;
}

/* A study costs the same however few frames are new, so it waits until two thirds are. */
static void explain_if_due(session_record *self) {
    const frames *window = &self->window.rows;
    size_t first = frames_row_of(window, self->explained_end);
    if (first < window->count &&
        (3 * (window->count - first) >= 2 * self->window.size ||
         frames_end_us(window) - window->start_us[first] >= EXPLAIN_WITHIN_US)) {
        size_t waiting = (window->count - first) / 4;
        explain_up_to(self, window->count - (waiting < CONTEXT_FRAMES ? waiting : CONTEXT_FRAMES));
    }
}

void record_add(session_record *self, const delivery *stored) {
    const frames *set = &stored->frames;
    self->window.size = stored->receipt.window_frames;
    if (self->group) {
        fleet_count(self->group, stored, window_hitch_us(&self->window, &self->info, set));
    }
    /* A backlog goes in by pieces, so that no frame leaves the window unexplained. */
    size_t piece_rows = self->group ? self->window.size / 3 + 1 : set->count;
    for (size_t row = frames_row_of(set, stored->receipt.first_new); row < set->count;
         row += piece_rows) {
        int64_t first = set->number[row];
        window_add(&self->window, set, (frame_range){first, first + (int64_t)piece_rows});
        explain_if_due(self);
    }
}

void record_close(session_record *self, int64_t now_us) {
    if (self->group) {
        explain_up_to(self, self->window.rows.count);
        fleet_leave(self->group, now_us);
    }
    source_info_free(&self->info);
    frames_free(&self->window.rows);
}
