/* PresentMon, and the tools that write its columns: OCAT, FrameView and CapFrameX. */
#include "csv_reader.h"

#include "alloc.h"
#include "generated_frames.h"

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

/* Each list ends with null. */
static const char *const DISPLAY_COLUMNS[] = {"MsBetweenDisplayChange", "DisplayedTime", NULL};
static const char *const PRESENT_CLOCKS[] = {"TimeInMs", "TimeInQPC", "TimeInSeconds",
                                             "TimeInDateTime", NULL};
static const char *const GAME_TIMES[] = {"MsBetweenAppStart", "FrameTime", NULL};
/* The values of FrameType that name no generator. Others are such as "AMD AFMF" or "AMD_AFMF". */
static const char *const UNGENERATED_TYPES[] = {"Application", "NotSet", "Unknown", "Unspecified",
                                                NULL};

enum {
    GAUGED_FRAMES = 50000, /* some minutes show the pacing, and the rest would slow the reading */
    KEPT_CELL_BYTES = 32,
};

/* What tells one present from the next, as the file spells it. */
typedef struct {
    char interval[KEPT_CELL_BYTES], clock[KEPT_CELL_BYTES];
} present_cells;

typedef struct {
    const char *display_column;
    size_t display_index, type_index, clock_index, game_time_index;
    bool times_presents; /* the frame time is MsBetweenPresents */
    present_cells last_present;
    generated_frames generated;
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

/* The first of these headers that the file has, or null. */
static const char *find_any(const csv_reader *reader, const char *const *headers, size_t *index) {
    for (; *headers; headers++) {
        *index = csv_row_find(&reader->header, *headers, 0);
        if (*index != NO_COLUMN) {
            break;
        }
    }
    return *headers;
}

static void begin(csv_reader *reader, text_input *input) {
    (void)input;
    presentmon_state *state = reader->state;
    state->display_column = find_any(reader, DISPLAY_COLUMNS, &state->display_index);
    find_any(reader, PRESENT_CLOCKS, &state->clock_index);
    find_any(reader, GAME_TIMES, &state->game_time_index);
    state->type_index = csv_row_find(&reader->header, "FrameType", 0);
    const char *chosen = reader->options->column;
    state->times_presents = chosen ? span_names(span_of(chosen), RULES[0].header)
                                   : csv_row_find(&reader->header, RULES[0].header, 0) != NO_COLUMN;
    read_capframex_lines(reader);
}

/* Most rows are spared the parsing by their first digit. */
static bool is_zero(const csv_reader *reader, size_t index) {
    span cell = csv_cell(&reader->row, index);
    return cell.length && cell.bytes[0] == '0' && csv_number(reader, index) == 0;
}

static bool names_generator(span type) {
    for (const char *const *name = UNGENERATED_TYPES; *name; name++) {
        if (span_equals(type, span_of(*name)) || span_names(type, *name)) {
            return false;
        }
    }
    return decimal_parse(type, &(decimal){0}) == CELL_TEXT;
}

static void keep_cell(char kept[KEPT_CELL_BYTES], span cell) {
    memcpy(kept, cell.bytes, cell.length < KEPT_CELL_BYTES ? cell.length : KEPT_CELL_BYTES);
}

/* PresentMon gives the game no time in a frame that is not the game's, whatever it calls it. */
static bool is_the_games(csv_reader *reader) {
    presentmon_state *state = reader->state;
    size_t time_index = reader->columns[0].index;
    bool is_labelled = state->type_index != NO_COLUMN &&
                       names_generator(csv_cell(&reader->row, state->type_index));
    bool is_generated = is_labelled || is_zero(reader, state->game_time_index) ||
                        (state->times_presents && is_zero(reader, time_index));
    state->generated.is_labelled |= is_labelled;

    present_cells present = {0};
    keep_cell(present.interval, csv_cell(&reader->row, time_index));
    keep_cell(present.clock, csv_cell(&reader->row, state->clock_index));
    bool is_same = memcmp(&present, &state->last_present, sizeof present) == 0;
    state->last_present = present;

    reader->carried_us = 0;
    if (is_generated) {
        generated_frames_leave_out(
            &state->generated, state->times_presents ? csv_number(reader, time_index) : 0, is_same);
    } else if (state->generated.pending_ms > 0) {
        double more_ms =
            generated_frames_keep(&state->generated, csv_number(reader, time_index), is_same);
        reader->carried_us = llround(fmin(more_ms * 1e3, (double)MAX_DURATION_US));
    }
    return !is_generated;
}

static bool is_frame(csv_reader *reader) {
    presentmon_state *state = reader->state;
    size_t time_index = reader->columns[0].index;
    /* The player sees generated frames too, and none that has 0 or NA in the display's column. */
    if (time_index == state->display_index) {
        bool displayed = csv_number(reader, time_index) != 0;
        state->undisplayed += !displayed;
        return displayed;
    }
    if (!is_the_games(reader)) {
        return false;
    }
    if (reader->frames->count < GAUGED_FRAMES) {
        generated_frames_gauge(&state->generated, csv_number(reader, time_index),
                               csv_number(reader, state->display_index));
    }
    return true;
}

static void finish(csv_reader *reader) {
    presentmon_state *state = reader->state;
    generated_frames_note(&state->generated, state->display_column, reader->info);
    capture_drop_busy_if_waiting(reader->frames, reader->info);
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
