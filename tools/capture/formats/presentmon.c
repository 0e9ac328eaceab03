/* PresentMon, and the tools that write its columns: OCAT, FrameView and CapFrameX. */
#include "csv_reader.h"

#include "generated_frames.h"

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
static const char *const PRESENT_CLOCKS[] = {"TimeInMs", "TimeInQPC", "TimeInSeconds", NULL};
static const char *const GAME_TIMES[] = {"MsBetweenAppStart", "FrameTime", NULL};
/* The values of FrameType that name no generator. Others are such as "AMD AFMF" or "AMD_AFMF". */
static const char *const UNGENERATED_TYPES[] = {"Application", "NotSet", "Unknown", "Unspecified",
                                                NULL};

enum {
    GAUGED_FRAMES = 50000, /* some minutes show the pacing, and the rest would slow the reading */
};

/* A frame's time is held in whole microseconds. */
static const double ROUNDING_MS = 0.001;

typedef struct {
    const char *display_column;
    size_t display_index, type_index, clock_index, game_time_index;
    bool times_presents;                /* the frame time is MsBetweenPresents */
    double last_present_ms, last_clock; /* of the row before */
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

static void begin(csv_reader *reader) {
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
    if (!type.length || span_equals(type, span_of("Application"))) {
        return false; /* as nearly every row is, so this comes first */
    }
    for (const char *const *name = UNGENERATED_TYPES; *name; name++) {
        if (span_names(type, *name)) {
            return false;
        }
    }
    return decimal_parse(type, &(decimal){0}) == CELL_TEXT;
}

/* Two presents may take equally long, so the clock decides where both rows have one. */
static bool repeats_present(csv_reader *reader, double present_ms) {
    presentmon_state *state = reader->state;
    const frames *set = reader->frames;
    if (!state->generated.count && set->count >= GAUGED_FRAMES) {
        /* The row before was not looked at. */
        state->last_present_ms = set->frame_us[set->count - 1] / 1e3;
        state->last_clock = UNKNOWN;
    }
    double clock = csv_number(reader, state->clock_index);
    bool is_same = fabs(present_ms - state->last_present_ms) < ROUNDING_MS &&
                   (clock == state->last_clock || !is_known(clock - state->last_clock));
    state->last_present_ms = present_ms;
    state->last_clock = clock;
    return is_same;
}

/* PresentMon gives the game no time in a frame that is not the game's, whatever it calls it. */
static bool is_the_games(csv_reader *reader) {
    presentmon_state *state = reader->state;
    generated_frames *generated = &state->generated;
    size_t time_index = reader->columns[0].index;
    bool is_labelled = names_generator(csv_cell(&reader->row, state->type_index));
    bool is_generated = is_labelled || is_zero(reader, state->game_time_index) ||
                        (state->times_presents && is_zero(reader, time_index));
    bool is_gauged = reader->frames->count < GAUGED_FRAMES;
    if (!is_generated && !generated->count && !is_gauged) {
        return true;
    }
    double time_ms = csv_number(reader, time_index);
    bool is_same = repeats_present(reader, time_ms);
    if (is_generated) {
        generated->is_labelled |= is_labelled;
        generated_frames_leave_out(generated, state->times_presents ? time_ms : 0, is_same);
        return false;
    }
    double more_ms = generated_frames_keep(generated, time_ms, is_same);
    reader->carried_us = llround(fmin(more_ms * 1e3, (double)MAX_DURATION_US));
    if (is_gauged) {
        generated_frames_gauge(generated, time_ms + more_ms,
                               csv_number(reader, state->display_index));
    }
    return true;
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
    return is_the_games(reader);
}

static void finish(csv_reader *reader) {
    presentmon_state *state = reader->state;
    generated_frames_note(&state->generated, state->display_column, reader->info);
    capture_drop_busy_if_waiting(reader->frames, reader->info);
    capture_note_count(reader->info, "Frames that were never displayed are left out",
                       state->undisplayed);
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
