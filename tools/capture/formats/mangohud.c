/* MangoHud's log: two lines on the system, then a row a frame or a row a sample. */
#include "csv_reader.h"

static const column_rule RULES[] = {
    {"frametime", USE_FRAME_TIME, .unit = IN_MS},
    {"elapsed", USE_START, .unit = IN_NS},
    {"cpu_load", USE_SERIES, .type = SERIES_COUNTER, .name = "cpu_load"},
    {"gpu_load", USE_SERIES, .type = SERIES_COUNTER, .name = "gpu_load"},
    {"cpu_temp", USE_SERIES, .type = SERIES_TEMPERATURE},
    {"cpu_mhz", USE_SERIES, .type = SERIES_CLOCK},
    {0},
};

/* FPS times frame time is a thousand in milliseconds and a million in microseconds. This lies
 * midway, since some versions average the FPS. */
static const double MICROSECONDS_PRODUCT = 31623;

typedef struct {
    size_t fps_index;
    bool unit_known;
} mangohud_state;

static void begin(csv_reader *reader) {
    mangohud_state *state = reader->state;
    state->fps_index = csv_row_find(&reader->header, "fps", 0);
    csv_row names = {0}, system = {0};
    size_t position = 0;
    while (csv_preamble_row(reader, &position, &names) && !span_is(csv_cell(&names, 0), "os")) {
    }
    if (csv_preamble_row(reader, &position, &system)) {
        capture_set_tag(reader->info, "cpu", csv_cell(&system, csv_row_find(&names, "cpu", 0)));
        capture_set_tag(reader->info, "gpu", csv_cell(&system, csv_row_find(&names, "gpu", 0)));
    }
    csv_row_free(&names);
    csv_row_free(&system);
}

/* Before 0.6.9 `frametime` is in microseconds, and most logs do not give their version. */
static bool is_frame(csv_reader *reader) {
    mangohud_state *state = reader->state;
    bound_column *time = &reader->columns[0];
    if (!state->unit_known && span_names(span_of(time->rule.header), RULES[0].header)) {
        double fps = csv_number(reader, state->fps_index);
        state->unit_known = fps > 0 && csv_number(reader, time->index) > 0;
        double product = csv_number(reader, time->index) * (fps > 0 ? fps : DEFAULT_TARGET_FPS);
        time->rule.unit = product > MICROSECONDS_PRODUCT ? IN_US : IN_MS;
    }
    return true;
}

static void finish(csv_reader *reader) {
    frames *set = reader->frames;
    /* A sensor that is missing reads 0. */
    for (size_t i = 0; i < set->series_count; i++) {
        series *each = &set->series[i];
        for (size_t row = 0; series_type_is_sampled(each->type) && row < set->count; row++) {
            each->values[row] = each->values[row] > 0 ? each->values[row] : UNKNOWN;
        }
    }
    /* `elapsed` is read at a frame's end, and only roughly. */
    for (size_t row = 1; !reader->is_sampled && row < set->count; row++) {
        set->start_us[row] = set->start_us[row - 1] + (int64_t)set->frame_us[row - 1];
    }
}

const capture_format MANGOHUD_FORMAT = {
    .name = "MangoHud",
    /* Without its clock, a log in microseconds would pass for plain CSV in milliseconds. */
    .signatures = {{.headers = {"fps", "elapsed"}}, {.headers = {"fps", "frametime", "cpu_load"}}},
    .near_misses = {{"0.1% Min FPS",
                     "this is MangoHud's summary. Give the log whose name lacks _summary."}},
    .rules = RULES,
    .sampled_advice = "Record with log_interval=0.",
    .state_size = sizeof(mangohud_state),
    .begin = begin,
    .is_frame = is_frame,
    .finish = finish,
};
