#include "timeline.h"

#include "play.h"

void timeline_study(timeline *self, const frames *all, double budget_us, bool loading_apart) {
    *self = (timeline){.all = all};
    play_stretch play = {0};
    bool has_loading = loading_apart && frames_next_play(all, &play) && play.loading;
    for (bool more = has_loading; more; more = frames_next_play(all, &play)) {
        frames_append(&self->play, all, play.range);
    }
    frames_prune(&self->play);
    self->study = causes_study(has_loading ? &self->play : all, budget_us);
}

void timeline_free(timeline *self) {
    causes_free(&self->study);
    frames_free(&self->play);
}

int64_t timeline_time_us(const timeline *self, int64_t number) {
    size_t row = frames_row_of(self->all, number);
    return row < self->all->count ? self->all->start_us[row] : frames_end_us(self->all);
}

/* False for a row of a loading section. */
static bool find_studied_row(const timeline *self, size_t row, size_t *studied_row) {
    const frames *studied = self->study.load.set;
    int64_t number = self->all->number[row];
    *studied_row = studied == self->all ? row : frames_row_of(studied, number);
    return *studied_row < studied->count && studied->number[*studied_row] == number;
}

static bool is_hitch(const timeline *self, size_t row) {
    size_t studied_row;
    return self->all->frame_us[row] > self->study.load.pacing.hitch_us &&
           find_studied_row(self, row, &studied_row);
}

const char *timeline_cause(const timeline *self, size_t row) {
    size_t studied_row;
    if (!find_studied_row(self, row, &studied_row)) {
        return "loading";
    }
    return is_hitch(self, row) ? cause_name(causes_blame(&self->study, studied_row).cause) : NULL;
}

size_t timeline_rows_per_point(const timeline *self, size_t most_points) {
    return self->all->count > most_points ? (self->all->count - 1) / most_points + 1 : 1;
}

static bool ends_a_collection(const timeline *self, size_t row) {
    size_t studied_row;
    const collection *under_way = find_studied_row(self, row, &studied_row)
                                      ? collections_at(&self->study.collections, studied_row)
                                      : NULL;
    return under_way && under_way->row == studied_row;
}

timeline_point timeline_point_from(const timeline *self, size_t first, size_t rows) {
    const double *frame_us = self->all->frame_us;
    size_t left = self->all->count - first;
    timeline_point point = {first, first + (rows < left ? rows : left), first, 0};
    bool shows_hitch = false;
    for (size_t row = first; row < point.end; row++) {
        bool hitch = is_hitch(self, row);
        if (hitch == shows_hitch ? frame_us[row] > frame_us[point.shown] : hitch) {
            point.shown = row;
            shows_hitch = hitch;
        }
        point.collections += ends_a_collection(self, row);
    }
    return point;
}

static double fold(timeline_point point, const double *values, double (*pick)(double, double)) {
    double found = UNKNOWN;
    for (size_t row = point.first; row < point.end; row++) {
        found = pick(found, values[row]);
    }
    return found;
}

double timeline_lowest(timeline_point point, const double *values) {
    return fold(point, values, fmin);
}

double timeline_highest(timeline_point point, const double *values) {
    return fold(point, values, fmax);
}
