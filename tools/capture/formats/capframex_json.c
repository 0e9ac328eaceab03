/* CapFrameX's JSON record: a list of runs, each with an array for every column. */
#include "alloc.h"
#include "capture_facts.h"
#include "capture_format.h"
#include "generated_frames.h"

#include <inttypes.h>
#include <jansson.h>

static const char FRAME_COLUMN[] = "MsBetweenPresents";
static const char DISPLAY_COLUMN[] = "MsBetweenDisplayChange";

static const struct {
    const char *key;
    series_type type;
    const char *name;
} SERIES[] = {
    {"GpuActive", SERIES_TRACK, "gpu"},
    {"CpuActive", SERIES_BUSY, ""},
    {"CPUBusy", SERIES_BUSY, ""},
};

static const struct {
    const char *key;
    const char *tag;
} TAGS[] = {{"ProcessName", "app"}, {"GPU", "gpu"}, {"Processor", "cpu"}};

typedef struct {
    text_input *input;
    span chunk;
    fault *error;
    bool failed;
} json_feed;

typedef struct {
    const char *column;
    frames *frames;
    generated_frames generated;
    bool has_display;
    int64_t left_out;
} run_reader;

static bool is_json(span opening) {
    return opening.bytes[strspn(opening.bytes, " \t\r\n")] == '{';
}

static size_t feed_json(void *bytes, size_t room, void *context) {
    json_feed *feed = context;
    if (!feed->chunk.length && !text_input_chunk(feed->input, &feed->chunk, feed->error)) {
        feed->failed = true;
        return (size_t)-1;
    }
    size_t length = feed->chunk.length < room ? feed->chunk.length : room;
    memcpy(bytes, feed->chunk.bytes, length);
    feed->chunk = span_from(feed->chunk, length);
    return length;
}

static json_t *load(text_input *input, fault *error) {
    json_feed feed = {.input = input, .error = error};
    json_error_t problem;
    input->holding = false;
    json_t *root = json_load_callback(feed_json, &feed, JSON_DECODE_INT_AS_REAL, &problem);
    if (feed.failed) {
        json_decref(root);
        return NULL;
    }
    if (!root) {
        fail(error, FAULT_INPUT, "line %d, column %d: its JSON is broken: %s. Save it again.",
             problem.line, problem.column, problem.text);
    }
    return root;
}

static json_t *member(json_t *object, const char *name) {
    const char *key;
    json_t *found;
    json_object_foreach(object, key, found) {
        if (span_names(span_of(key), name)) {
            return found;
        }
    }
    return NULL;
}

/* CapFrameX writes an unknown value as "NaN". A number goes back to its decimal digits, so that the
 * same capture rounds alike as JSON and as CSV. */
static cell_kind parse_item(const json_t *item, decimal *number) {
    char digits[32];
    snprintf(digits, sizeof digits, "%.15g", json_number_value(item));
    const char *text = json_is_number(item) ? digits : json_string_value(item);
    return text                 ? decimal_parse(span_of(text), number)
           : json_is_null(item) ? CELL_UNKNOWN
                                : CELL_TEXT;
}

/* Milliseconds as whole microseconds, or NaN if they are no duration. */
static double duration_us(const json_t *item) {
    decimal number;
    bool is_number = parse_item(item, &number) == CELL_NUMBER && number.mark != ',';
    return is_number ? capture_duration_us(&number) : UNKNOWN;
}

static void add_frame(frames *set, double frame_us, json_t *const *arrays, size_t index) {
    int64_t start_us = set->count ? frames_end_us(set) : 0;
    size_t row = frames_add_rows(set, 1);
    set->number[row] = (int64_t)row;
    set->start_us[row] = start_us;
    set->frame_us[row] = frame_us;
    for (size_t i = 0; i < COUNT_OF(SERIES); i++) {
        if (arrays[i]) {
            frames_ensure_series(set, SERIES[i].type, SERIES[i].name)->values[row] =
                duration_us(json_array_get(arrays[i], index));
        }
    }
}

/* A column that was not recorded is written as zeros. */
static json_t *recorded(json_t *array) {
    for (size_t i = 0; i < json_array_size(array); i++) {
        if (duration_us(json_array_get(array, i)) > 0) {
            return array;
        }
    }
    return NULL;
}

/* There is no FrameType here, but a generated frame has no time on the CPU, nor on the GPU. */
static bool has_no_work(json_t *const *arrays, size_t index) {
    bool has_cpu_time = false;
    for (size_t i = 0; i < COUNT_OF(SERIES); i++) {
        const json_t *item = json_array_get(arrays[i], index);
        if (item && (!json_is_number(item) || json_number_value(item) != 0)) {
            return false;
        }
        has_cpu_time |= item && SERIES[i].type == SERIES_BUSY;
    }
    return has_cpu_time;
}

static bool repeats_item_before(const json_t *array, size_t index) {
    return index > 0 && json_equal(json_array_get(array, index), json_array_get(array, index - 1));
}

static bool read_run(run_reader *self, json_t *data, fault *error) {
    json_t *times = member(data, self->column), *display = member(data, DISPLAY_COLUMN);
    if (!json_is_array(times)) {
        return fail(error, FAULT_INPUT, "its CaptureData has no array %s. Name one with --column.",
                    quote(self->column).text);
    }
    json_t *arrays[COUNT_OF(SERIES)];
    for (size_t i = 0; i < COUNT_OF(SERIES); i++) {
        arrays[i] = recorded(member(data, SERIES[i].key));
    }
    const json_t *clock = member(data, "TimeInSeconds");
    bool times_presents = times == member(data, FRAME_COLUMN);
    self->has_display |= recorded(display) != NULL;
    self->generated.pending_ms = 0;
    for (size_t i = 0; i < json_array_size(times); i++) {
        bool is_same = repeats_item_before(times, i) && (!clock || repeats_item_before(clock, i));
        const json_t *item = json_array_get(times, i);
        double frame_us = duration_us(item);
        if (parse_item(item, &(decimal){0}) == CELL_UNKNOWN ||
            (times == display && frame_us == 0)) {
            self->left_out++;
        } else if (!is_known(frame_us)) {
            return fail(error, FAULT_INPUT, "value %zu of %s is not a frame time. Correct it.",
                        i + 1, quote(self->column).text);
        } else if (times != display &&
                   (has_no_work(arrays, i) || (times_presents && frame_us == 0))) {
            generated_frames_leave_out(&self->generated, times_presents ? frame_us / 1e3 : 0,
                                       is_same);
        } else {
            double more_ms = generated_frames_keep(&self->generated, frame_us / 1e3, is_same);
            add_frame(self->frames, fmin(frame_us + round(more_ms * 1e3), (double)MAX_DURATION_US),
                      arrays, i);
            generated_frames_gauge(&self->generated, frame_us / 1e3 + more_ms,
                                   json_number_value(json_array_get(display, i)));
        }
    }
    return true;
}

/* Several runs of one benchmark follow each other, as CapFrameX shows them, each a section. */
static bool read_runs(run_reader *self, json_t *runs, fault *error) {
    for (size_t i = 0; i < json_array_size(runs); i++) {

        int64_t first = (int64_t)self->frames->count;
        if (!read_run(self, member(json_array_get(runs, i), "CaptureData"), error)) {
            return fail_within(error, "run %zu", i + 1);
        }
        if (json_array_size(runs) > 1) {
            frames_add_section(self->frames, (frame_range){first, (int64_t)self->frames->count},
                               phrase_of("run%zu", i + 1).text, false);
        }
    }
    return self->frames->count ||
           fail(error, FAULT_INPUT,
                "it is JSON, but has no frames in Runs[].CaptureData, where CapFrameX puts them.");
}

static void describe(const run_reader *self, json_t *root, source_info *info) {
    info->format = alloc_text(CAPFRAMEX_JSON_FORMAT.name);
    info->column = span_import(span_of(self->column));
    for (size_t i = 0; i < COUNT_OF(TAGS); i++) {
        const char *text = json_string_value(member(member(root, "Info"), TAGS[i].key));
        capture_set_tag(info, TAGS[i].tag, span_of(text ? text : ""));
    }
    generated_frames_note(&self->generated, self->has_display ? DISPLAY_COLUMN : NULL, info);
    capture_drop_busy_if_waiting(self->frames, info);
    if (self->left_out) {
        source_info_add_note(info, "Frames with no time in %s are left out: %" PRId64 ".",
                             info->column, self->left_out);
    }
    if (self->frames->events[EVENT_SECTION].count) {
        source_info_add_note(info, "Its %zu runs are read as one. --section run1 shows the first.",
                             self->frames->events[EVENT_SECTION].count);
    }
}

static bool read_record(text_input *input, const file_options *options, source_info *info,
                        frames *set, fault *error) {
    if (options->stream) {
        return fail(error, FAULT_USAGE,
                    "a CapFrameX file has only one stream. Leave out --stream.");
    }
    run_reader self = {.column = options->column ? options->column : FRAME_COLUMN, .frames = set};
    json_t *root = load(input, error);
    bool ok = root && read_runs(&self, member(root, "Runs"), error);
    if (ok) {
        describe(&self, root, info);
    }
    json_decref(root);
    return ok;
}

const capture_format CAPFRAMEX_JSON_FORMAT = {
    .name = "CapFrameX JSON",
    .tried = TRIED_LATE, /* it takes any JSON */
    .fits = is_json,
    .read = read_record,
};
