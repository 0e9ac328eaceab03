/* Android's `dumpsys SurfaceFlinger --latency LAYER`: the refresh period, then three clock readings
 * for each of the layer's last 127 frames, all in nanoseconds. */
#include "csv_reader.h"

#include <inttypes.h>

static const column_rule RULES[] = {
    {"actualPresentTime", USE_FRAME_TIME, IN_NS, .since = "actualPresentTime"},
    {"desiredPresentTime", USE_FRAME_TIME, IN_NS, .since = "desiredPresentTime"},
    {"frameReadyTime", USE_FRAME_TIME, IN_NS, .since = "frameReadyTime"},
    {0},
};

enum {
    ROW_CELLS = 3,
    SHORTEST_PERIOD_NS = 1000000, /* 1,000 Hz */
};

/* The reading of a frame that is not on the display yet. An unused slot has 0. */
static const double PENDING_NS = (double)INT64_MAX;

typedef struct {
    double last_ns;
    double earlier_ns; /* the last of the dumps before this one */
    bool dump_is_new;  /* none of its frames has been met yet */
    int64_t breaks;
    int64_t left_out;
} surfaceflinger_state;

static bool is_period(const csv_row *row) {
    return csv_row_filled(row) == 1 && cell_number(csv_cell(row, 0)) >= SHORTEST_PERIOD_NS;
}

static bool starts_with(const csv_row *first, const csv_row *second) {
    return is_period(first) && (!csv_row_filled(second) || csv_row_filled(second) >= ROW_CELLS);
}

static bool is_row(csv_reader *reader) {
    surfaceflinger_state *state = reader->state;
    if (!is_period(&reader->row) || csv_number(reader, 0) > 1e9) {
        return true;
    }
    capture_set_target(reader->info, 1e9 / csv_number(reader, 0));
    state->dump_is_new = true;
    state->earlier_ns = state->last_ns;
    return false;
}

/* Dumps that follow each other in one file overlap, or else frames between them are missing. */
static bool is_frame(csv_reader *reader) {
    surfaceflinger_state *state = reader->state;
    double reading_ns = csv_number(reader, reader->columns[0].index);
    if (reading_ns <= 0 || reading_ns >= PENDING_NS) {
        return false;
    }
    bool repeated = reading_ns <= state->last_ns;
    if (state->dump_is_new && !repeated && reader->has_clock) {
        reader->has_clock = false;
        state->breaks++;
    }
    state->dump_is_new = false;
    state->left_out += repeated && reading_ns > state->earlier_ns;
    state->last_ns = reading_ns > state->last_ns ? reading_ns : state->last_ns;
    return !repeated;
}

static void finish(csv_reader *reader) {
    const surfaceflinger_state *state = reader->state;
    capture_note_count(reader->info, "Rows that are no later than the row before are left out",
                       state->left_out);
    if (state->breaks) {
        source_info_add_note(reader->info,
                             "Frames may be missing where a dump does not overlap the one before "
                             "(%" PRId64 " in all). Dump more often.",
                             state->breaks);
    }
}

const capture_format SURFACEFLINGER_FORMAT = {
    .name = "SurfaceFlinger latency",
    .rules = RULES,
    .implied_header = "desiredPresentTime,actualPresentTime,frameReadyTime",
    .starts_with = starts_with,
    .empty_advice = "Find the game's layer with dumpsys SurfaceFlinger --list. From Android 12 it "
                    "is the SurfaceView with (BLAST) in its name. "
                    "Give the name up to its #number, without any RequestedLayerState{, and quote "
                    "it for both shells:\n"
                    "  adb shell \"dumpsys SurfaceFlinger --latency "
                    "'SurfaceView[PACKAGE/ACTIVITY](BLAST)#123'\"",
    .state_size = sizeof(surfaceflinger_state),
    .is_row = is_row,
    .is_frame = is_frame,
    .finish = finish,
};
