/* Android's `dumpsys gfxinfo PACKAGE framestats`: amid other text, a table for each window with its
 * last 120 frames. Dumps that follow each other in one file overlap. */
#include "csv_reader.h"

#include "alloc.h"

#include <inttypes.h>

static const column_rule RULES[] = {
    {"FrameCompleted", USE_FRAME_TIME, IN_NS, .since = "IntendedVsync"},
    {"IntendedVsync", USE_START, .unit = IN_NS},
    {"SyncQueued", USE_SERIES, IN_NS, SERIES_TRACK, .name = "ui_thread",
     .since = "HandleInputStart"},
    {"SwapBuffers", USE_SERIES, IN_NS, SERIES_TRACK, .name = "render_thread", .since = "SyncStart"},
    {"GpuCompleted", USE_SERIES, IN_NS, SERIES_TRACK, .name = "gpu", .since = "SwapBuffers"},
    {0},
};

enum {
    NAME_BYTES = 128,
    LEAST_HZ = 1,
    MOST_HZ = 1000,
};

/* What Android writes for a time that is not yet known. */
static const double PENDING_NS = (double)INT64_MAX;
/* Android offers to close an app that stalls for 5 s. Far past that, a time is stray memory. */
static const double LONGEST_FRAME_NS = 60e9;
/* A measured period wanders by less than this, and a display's rates differ by more. */
static const double SAME_RATE_SHARE = 0.1;

/* From Android 12 a row has the refresh period. Most versions swap these two headers. */
static const char *const PERIOD_HEADERS[] = {"FrameInterval", "FrameStartTime"};

typedef struct {
    size_t flags_index;
    size_t vsync_index;
    size_t completed_index;
    size_t swap_index;
    size_t period_indexes[COUNT_OF(PERIOD_HEADERS)];
    int64_t frames_at_hz[MOST_HZ + 1];
    size_t usual_hz;
    bool in_table;
    char process[NAME_BYTES];
    char window[NAME_BYTES];
    char app[NAME_BYTES];
    double last_vsync_ns;
    double earlier_vsync_ns; /* the last of the tables before this one */
    int64_t left_out;
    occurrences impossible;
} gfxinfo_state;

static void keep(char name[NAME_BYTES], span text) {
    snprintf(name, NAME_BYTES, "%.*s", (int)text.length, text.bytes);
}

/* "** Graphics info for pid 2599 [com.example] **", and for each window
 * "com.example/com.example.Main/android.view.ViewRootImpl@4f1c2a (visibility=0)". */
static void read_heading(csv_reader *reader, span line) {
    gfxinfo_state *state = reader->state;
    span process = span_after(line, "Graphics info for pid ");
    span window = span_after(line, "ViewRootImpl@");
    if (process.bytes) {
        keep(state->process, span_take(&process, ' '));
        span_take(&process, '[');
        keep(state->app, span_take(&process, ']'));
    } else if (window.bytes && span_after(window, "(visibility=").bytes) {
        keep(state->window, span_take(&window, ' '));
    }
    reader->stream = (stream_key){span_of(state->process[0] ? state->process : "0"),
                                  span_of(state->window), span_of(state->app)};
}

static void begin(csv_reader *reader) {
    gfxinfo_state *state = reader->state;
    state->flags_index = csv_row_find(&reader->header, "Flags", 0);
    state->vsync_index = csv_row_find(&reader->header, "IntendedVsync", 0);
    state->completed_index = csv_row_find(&reader->header, "FrameCompleted", 0);
    state->swap_index = csv_row_find(&reader->header, "SwapBuffers", 0);
    for (size_t i = 0; i < COUNT_OF(PERIOD_HEADERS); i++) {
        state->period_indexes[i] = csv_row_find(&reader->header, PERIOD_HEADERS[i], 0);
    }
    state->in_table = true;
    state->last_vsync_ns = state->earlier_vsync_ns = -1;
    for (span rest = span_of_buffer(&reader->preamble); rest.length;) {
        read_heading(reader, span_take(&rest, '\n'));
    }
}

static bool is_row(csv_reader *reader) {
    gfxinfo_state *state = reader->state;
    span first = csv_cell(&reader->row, 0);
    if (span_equals(first, csv_cell(&reader->header, 0))) {
        state->in_table = true;
        state->earlier_vsync_ns = state->last_vsync_ns;
        return false;
    }
    state->in_table = state->in_table && !span_starts_with(first, "---PROFILEDATA");
    if (!state->in_table) {
        read_heading(reader, first);
    }
    return state->in_table;
}

/* A display may change its rate, so the target is that of most frames. */
static void count_refresh_rate(csv_reader *reader) {
    gfxinfo_state *state = reader->state;
    for (size_t i = 0; i < COUNT_OF(PERIOD_HEADERS); i++) {
        double hz = 1e9 / csv_number(reader, state->period_indexes[i]);
        if (hz >= LEAST_HZ && hz <= MOST_HZ) {
            size_t whole_hz = (size_t)round(hz);
            if (++state->frames_at_hz[whole_hz] >= state->frames_at_hz[state->usual_hz]) {
                state->usual_hz = whole_hz;
                capture_set_target(reader->info, hz);
            }
            return;
        }
    }
}

/* Android reuses its rows, and some keep an earlier frame's end, or stray memory. */
static bool is_impossible(double vsync_ns, double swap_ns, double completed_ns) {
    return completed_ns < vsync_ns || completed_ns - vsync_ns > LONGEST_FRAME_NS ||
           (completed_ns < swap_ns && swap_ns - vsync_ns <= LONGEST_FRAME_NS);
}

/* Flags mark frames that are slow on purpose, such as a window's first, or that drew nothing. */
static bool is_frame(csv_reader *reader) {
    gfxinfo_state *state = reader->state;
    double vsync_ns = csv_number(reader, state->vsync_index);
    double completed_ns = csv_number(reader, state->completed_index);
    if (vsync_ns <= state->earlier_vsync_ns) {
        return false;
    }
    if (csv_number(reader, state->flags_index) > 0 || completed_ns <= 0 ||
        completed_ns >= PENDING_NS) {
        state->left_out++;
        return false;
    }
    if (is_impossible(vsync_ns, csv_number(reader, state->swap_index), completed_ns)) {
        occurrences_add(&state->impossible, reader->row.line);
        return false;
    }
    state->last_vsync_ns = vsync_ns;
    count_refresh_rate(reader);
    return true;
}

static void finish(csv_reader *reader) {
    const gfxinfo_state *state = reader->state;
    source_info_set_role(reader->info, SERIES_TRACK, "ui_thread", ROLE_LOGIC);
    source_info_set_role(reader->info, SERIES_TRACK, "render_thread", ROLE_RENDER);
    source_info_add_note(reader->info,
                         "These are render times, from vsync to completion, and not "
                         "the times between frames, so FPS is not the display's rate.");
    capture_note_count(reader->info, "Rows that Android flagged or had not finished are left out",
                       state->left_out);
    capture_note_rows(reader->info,
                      "Rows with impossible times, which Android sometimes writes, are left out",
                      state->impossible);
    int64_t at_other_rates = 0;
    for (size_t hz = LEAST_HZ; hz <= MOST_HZ; hz++) {
        bool differs = fabs((double)hz - (double)state->usual_hz) > SAME_RATE_SHARE * (double)hz;
        at_other_rates += differs ? state->frames_at_hz[hz] : 0;
    }
    if (at_other_rates) {
        source_info_add_note(
            reader->info,
            "The display ran mostly at %zu Hz, which is the target. Frames at other rates: %" PRId64
            ".",
            state->usual_hz, at_other_rates);
    }
}

#define HOW_TO_DUMP "Get them with: adb shell dumpsys gfxinfo PACKAGE framestats"

const capture_format GFXINFO_FORMAT = {
    .name = "Android gfxinfo",
    .signatures = {{.headers = {"Flags", "IntendedVsync", "FrameCompleted"}}},
    .near_misses =
        {{"Graphics info for pid", "this is gfxinfo's summary, which has no frames. " HOW_TO_DUMP},
         {"Applications Graphics Acceleration Info",
          "this gfxinfo dump has no frames, so the app may not be running. " HOW_TO_DUMP}},
    .rules = RULES,
    .has_render_times = true,
    .empty_advice = "Use the app just before the dump. gfxinfo cannot see a game that draws to its "
                    "own surface: for that, use dumpsys SurfaceFlinger --latency LAYER. From "
                    "Android 12, that is the layer with (BLAST) in its name.",
    .state_size = sizeof(gfxinfo_state),
    .begin = begin,
    .is_row = is_row,
    .is_frame = is_frame,
    .finish = finish,
};
