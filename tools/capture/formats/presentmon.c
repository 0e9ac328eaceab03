/* PresentMon, and the tools that write its columns: OCAT, FrameView and CapFrameX. */
#include "csv_reader.h"

#include "alloc.h"

#include <inttypes.h>

static const column_rule RULES[] = {
    {"MsBetweenPresents", USE_FRAME_TIME, .unit = IN_MS},
    {"FrameTime", USE_FRAME_TIME, .unit = IN_MS},
    {"MsBetweenAppStart", USE_FRAME_TIME, .unit = IN_MS},
    {"CPUBusy", USE_FRAME_TIME, IN_MS, .plus = "CPUWait"},
    {"Application", .use = USE_APP},
    {"ProcessID", .use = USE_PROCESS},
    {"SwapChainAddress", .use = USE_SWAP_CHAIN},
    {"MsCPUBusy", USE_SERIES, IN_MS, .type = SERIES_BUSY},
    {"CPUBusy", USE_SERIES, IN_MS, .type = SERIES_BUSY},
    {"MsGPUBusy", USE_SERIES, IN_MS, SERIES_TRACK, .name = "gpu"},
    {"GPUBusy", USE_SERIES, IN_MS, SERIES_TRACK, .name = "gpu"},
    {"msGPUActive", USE_SERIES, IN_MS, SERIES_TRACK, .name = "gpu"},
    {"MsPSOCompileTime", USE_SERIES, IN_MS, SERIES_TRACK, .name = "shader_compile"},
    {"GPU", USE_TAG, .name = "gpu"},
    {"CPU", USE_TAG, .name = "cpu"},
    {"Processor", USE_TAG, .name = "cpu"},
    {"Resolution", USE_TAG, .name = "resolution"},
    {0},
};

static const char *const DISPLAY_COLUMNS[] = {"MsBetweenDisplayChange", "DisplayedTime"};

enum {
    GAUGED_FRAMES = 50000, /* some minutes show the pacing, and the rest would slow the reading */
};

typedef struct {
    const char *display_column;
    size_t display_index;
    pacing_gauge pacing;
    int64_t undisplayed;
} presentmon_state;

/* CapFrameX puts lines of //key=value above the header. */
static void read_capframex_lines(csv_reader *reader) {
    for (span rest = span_of_buffer(&reader->preamble); rest.length;) {
        span text = span_take(&rest, '\n');
        span key = span_take(&text, '=');
        if (span_is(key, "//GameName")) {
            reader->format_name = "CapFrameX CSV";
        } else if (span_is(key, "//GPU") || span_is(key, "//Processor")) {
            capture_set_tag(reader->info, span_is(key, "//GPU") ? "gpu" : "cpu", text);
        }
    }
}

static void begin(csv_reader *reader, text_input *input) {
    (void)input;
    presentmon_state *state = reader->state;
    state->display_index = NO_COLUMN;
    for (size_t i = 0; i < COUNT_OF(DISPLAY_COLUMNS) && state->display_index == NO_COLUMN; i++) {
        state->display_column = DISPLAY_COLUMNS[i];
        state->display_index = csv_row_find(&reader->header, DISPLAY_COLUMNS[i], 0);
    }
    read_capframex_lines(reader);
}

/* A frame that never reached the display has 0 or NA in the display's column. */
static bool is_frame(csv_reader *reader) {
    presentmon_state *state = reader->state;
    size_t time_index = reader->columns[0].index;
    if (time_index == state->display_index) {
        bool displayed = csv_number(reader, time_index) != 0;
        state->undisplayed += !displayed;
        return displayed;
    }
    if (reader->frames->count < GAUGED_FRAMES) {
        pacing_gauge_add(&state->pacing, csv_number(reader, time_index),
                         csv_number(reader, state->display_index));
    }
    return true;
}

static void finish(csv_reader *reader) {
    presentmon_state *state = reader->state;
    pacing_gauge_advise(&state->pacing, state->display_column, reader->info);
    if (state->undisplayed) {
        source_info_add_note(reader->info,
                             "Frames that were never displayed are left out: %" PRId64 ".",
                             state->undisplayed);
    }
    if (frames_find(reader->frames, SERIES_TRACK, "shader_compile")) {
        source_info_set_role(reader->info, SERIES_TRACK, "shader_compile", ROLE_IO);
    }
}

const capture_format PRESENTMON_FORMAT = {
    .name = "PresentMon",
    .signatures = {{{"MsBetweenPresents", "Resolution", "CPU"}, "FrameView"},
                   {{"MsBetweenPresents", "Motherboard"}, "OCAT"},
                   {.headers = {"MsBetweenPresents"}},
                   {.headers = {"ProcessID", "SwapChainAddress"}}},
    .rules = RULES,
    .state_size = sizeof(presentmon_state),
    .begin = begin,
    .is_frame = is_frame,
    .finish = finish,
};
