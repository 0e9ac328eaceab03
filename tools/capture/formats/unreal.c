/* Unreal's CSV profiler. A stat gets its column when it is first recorded, so the full header comes
 * after the frames, followed by a row of [key],value pairs. */
#include "csv_reader.h"

#include "alloc.h"

static const column_rule RULES[] = {
    {"FrameTime", USE_FRAME_TIME, .unit = IN_MS},
    {"GameThreadTime", USE_SERIES, IN_MS, SERIES_TRACK, .name = "game_thread"},
    {"RenderThreadTime", USE_SERIES, IN_MS, SERIES_TRACK, .name = "render_thread"},
    {"RHIThreadTime", USE_SERIES, IN_MS, SERIES_TRACK, .name = "rhi_thread"},
    {"GPUTime", USE_SERIES, IN_MS, SERIES_TRACK, .name = "gpu"},
    {"RHI/DrawCalls", USE_SERIES, .type = SERIES_COUNTER, .name = "draw_calls"},
    {0},
};

static const struct {
    const char *key;
    const char *tag;
} METADATA[] = {
    {"[buildversion]", "build"}, {"[platform]", "platform"}, {"[deviceprofile]", "device"},
    {"[config]", "config"},      {"[cpu]", "cpu"},           {"[gpu]", "gpu"},
};

typedef struct {
    size_t events_index;
} unreal_state;

static void begin(csv_reader *reader) {
    buffer tail = {0};
    text_input_tail(reader->input, &tail);
    span longest = span_of_buffer(&reader->header_line);
    for (span rest = span_of_buffer(&tail); rest.length;) {
        span line = span_take(&rest, '\n');
        if (line.length > longest.length && span_starts_with(line, reader->header_line.bytes)) {
            longest = line;
        }
    }
    if (longest.bytes != reader->header_line.bytes) {
        csv_set_header(reader, longest);
    }
    buffer_free(&tail);
    ((unreal_state *)reader->state)->events_index = csv_row_find(&reader->header, "EVENTS", 0);
}

static void read_metadata(csv_reader *reader) {
    const csv_row *row = &reader->row;
    for (size_t cell = 0; cell + 1 < row->count; cell += 2) {
        for (size_t i = 0; i < COUNT_OF(METADATA); i++) {
            if (span_is(csv_cell(row, cell), METADATA[i].key)) {
                capture_set_tag(reader->info, METADATA[i].tag, csv_cell(row, cell + 1));
            }
        }
        if (span_is(csv_cell(row, cell), "[targetframerate]")) {
            capture_set_target(reader->info, csv_number(reader, cell + 1));
        }
    }
}

static void note_late_columns(csv_reader *reader) {
    for (const column_rule *rule = RULES; rule->header; rule++) {
        if (csv_row_find(&reader->header, rule->header, 0) == NO_COLUMN &&
            csv_row_find(&reader->row, rule->header, 0) != NO_COLUMN) {
            source_info_add_note(reader->info,
                                 "%s is named only in the last header, and was not read. Give a "
                                 "UTF-8 file, and not a pipe.",
                                 rule->header);
        }
    }
}

static bool is_row(csv_reader *reader) {
    span first = csv_cell(&reader->row, 0);
    if (span_is(first, "[HasHeaderRowAtEnd]") ||
        (span_starts_with(first, "[") && span_ends_with(first, "]") &&
         !is_known(csv_number(reader, 1)))) {
        read_metadata(reader);
        return false;
    }
    if (span_equals(first, csv_cell(&reader->header, 0))) {
        note_late_columns(reader);
        return false;
    }
    return true;
}

/* A frame's events are joined by semicolons, and each may end in ##TIME. */
static bool is_frame(csv_reader *reader) {
    const unreal_state *state = reader->state;
    for (span rest = csv_cell(&reader->row, state->events_index); rest.length;) {
        span event = span_take(&rest, ';');
        span time = span_after(event, "##");
        event.length -= time.bytes ? time.length + strlen("##") : 0;
        capture_add_marker(reader->frames, reader->next_number, event);
    }
    return true;
}

static void finish(csv_reader *reader) {
    source_info_set_role(reader->info, SERIES_TRACK, "game_thread", ROLE_LOGIC);
    source_info_set_role(reader->info, SERIES_TRACK, "render_thread", ROLE_RENDER);
    source_info_set_role(reader->info, SERIES_TRACK, "rhi_thread", ROLE_RENDER);
}

const capture_format UNREAL_FORMAT = {
    .name = "Unreal CSV",
    .signatures = {{.headers = {"FrameTime", "GameThreadTime"}},
                   {.headers = {"FrameTime", "EVENTS"}}},
    .rules = RULES,
    .rows_grow = true,
    .state_size = sizeof(unreal_state),
    .begin = begin,
    .is_row = is_row,
    .is_frame = is_frame,
    .finish = finish,
};
