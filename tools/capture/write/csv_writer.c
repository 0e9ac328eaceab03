/* Writes the project's own CSV. A first pass finds the columns, and a second writes the rows. */
#include "capture_writer.h"

#include "alloc.h"
#include "own_csv.h"

#include <inttypes.h>

enum {
    DRAIN_BYTES = 64 * 1024,
    MS_PLACES = 3,
    SECONDS_PLACES = 6,
};

typedef struct {
    FILE *file;
    buffer pending;
    buffer cell;
    frames outline; /* the series that have a value, and the events, with no rows */
    bool has_sections;
    bool has_markers;
    frame_range numbers; /* of the rows */
    size_t next_marker;
} csv_output;

static bool survey(void *context, const frames *block, fault *error) {
    (void)error;
    csv_output *out = context;
    for (size_t i = 0; i < block->series_count; i++) {
        if (series_has_values(&block->series[i], block->count)) {
            frames_ensure_series(&out->outline, block->series[i].type, block->series[i].name);
        }
    }
    frames_append_events(&out->outline, block, ALL_FRAMES);
    if (block->count) {
        out->numbers.first = out->numbers.end ? out->numbers.first : block->number[0];
        out->numbers.end = block->number[block->count - 1] + 1;
    }
    return true;
}

/* Appends `cell` and empties it. Quotes keep every separator that a spreadsheet might use. */
static void add_text_cell(csv_output *out) {
    span text = span_of_buffer(&out->cell);
    bool quoted =
        text.length && (strpbrk(text.bytes, ",;|\"\n") || span_trim(text).length < text.length);
    buffer_add_text(&out->pending, quoted ? ",\"" : ",");
    for (size_t i = 0; i < text.length; i++) {
        buffer_add(&out->pending, "\"", text.bytes[i] == '"');
        buffer_add(&out->pending, &text.bytes[i], 1);
    }
    buffer_add_text(&out->pending, quoted ? "\"" : "");
    buffer_resize(&out->cell, 0);
}

/* `whole` / 10^places. It is several times faster than printf, and most cells are written here. */
static void add_fixed(buffer *out, int64_t whole, int places) {
    char text[24];
    char *at = text + sizeof text;
    for (int digits = 0; whole > 0 || digits <= places; digits++, whole /= 10) {
        if (places && digits == places) {
            *--at = '.';
        }
        *--at = (char)('0' + whole % 10);
    }
    buffer_add(out, at, (size_t)(text + sizeof text - at));
}

static void add_value(buffer *out, series_type type, double amount) {
    buffer_add(out, ",", 1);
    if (amount >= 0 && amount < 0x1p53 && amount == floor(amount)) {
        add_fixed(out, (int64_t)amount, series_type_is_duration(type) ? MS_PLACES : 0);
    } else if (is_known(amount)) {
        char text[32];
        snprintf(text, sizeof text, "%.15g", amount);
        buffer_printf(out, "%.*g", strtod(text, NULL) == amount ? 15 : 17, amount);
    }
}

static void add_header(csv_output *out) {
    buffer_add_text(&out->pending, "frame,time_s,frame_ms");
    for (size_t i = 0; i < out->outline.series_count; i++) {
        own_csv_spell_header(&out->outline.series[i], &out->cell);
        add_text_cell(out);
    }
    buffer_printf(&out->pending, "%s%s\n", out->has_sections ? ",section" : "",
                  out->has_markers ? ",marker" : "");
}

/* A marker whose frame has no row goes on the next row, or else the last. */
static void add_markers(csv_output *out, int64_t number) {
    const event_list *markers = &out->outline.events[EVENT_MARKER];
    while (out->next_marker < markers->count &&
           (markers->items[out->next_marker].range.first <= number ||
            number + 1 == out->numbers.end)) {
        own_csv_spell_marker(markers->items[out->next_marker++].text, &out->cell);
    }
    add_text_cell(out);
}

static void add_row(csv_output *out, const frames *block, const series **columns, size_t row) {
    int64_t number = block->number[row];
    add_fixed(&out->pending, number, 0);
    buffer_add(&out->pending, ",", 1);
    add_fixed(&out->pending, block->start_us[row], SECONDS_PLACES);
    buffer_add(&out->pending, ",", 1);
    add_fixed(&out->pending, (int64_t)block->frame_us[row], MS_PLACES);
    for (size_t i = 0; i < out->outline.series_count; i++) {
        add_value(&out->pending, out->outline.series[i].type,
                  columns[i] ? columns[i]->values[row] : UNKNOWN);
    }
    if (out->has_sections) {
        const frame_event *part = frames_section_of(block, number);
        if (part) {
            own_csv_spell_section(part, &out->cell);
        }
        add_text_cell(out);
    }
    if (out->has_markers) {
        add_markers(out, number);
    }
    buffer_add(&out->pending, "\n", 1);
}

static bool write_block(void *context, const frames *block, fault *error) {
    csv_output *out = context;
    const frames *outline = &out->outline;
    const series **columns = alloc_zeroed(outline->series_count, sizeof *columns);
    for (size_t i = 0; i < outline->series_count; i++) {
        columns[i] = frames_find(block, outline->series[i].type, outline->series[i].name);
    }
    bool ok = true;
    for (size_t row = 0; ok && row < block->count; row++) {
        add_row(out, block, columns, row);
        ok = out->pending.length < DRAIN_BYTES ||
             capture_writer_drain(&out->pending, out->file, error);
    }
    free(columns);
    return ok;
}

/* Skipped numbers show a gap between rows. One at either end needs a row with no frame time. */
static void add_dropped_row(csv_output *out, int64_t number) {
    add_fixed(&out->pending, number, 0);
    size_t cells = 2 + out->outline.series_count + out->has_sections + out->has_markers;
    for (size_t i = 0; i < cells; i++) {
        buffer_add(&out->pending, ",", 1);
    }
    buffer_add(&out->pending, "\n", 1);
}

static bool write_rows(csv_output *out, const frame_feed *feed, fault *error) {
    frame_range gaps = frames_span(&out->outline); /* it has no rows */
    out->has_sections = out->outline.events[EVENT_SECTION].count > 0;
    out->has_markers = out->outline.events[EVENT_MARKER].count > 0;
    for (size_t i = 0; i < out->outline.series_count; i++) {
        series *each = &out->outline.series[i];
        each->role = source_info_role(feed->info, each->type, each->name);
    }
    add_header(out);
    if (gaps.end > 0 && gaps.first < out->numbers.first) {
        add_dropped_row(out, gaps.first);
    }
    if (!feed->scan(feed->context, write_block, out, error)) {
        return false;
    }
    if (gaps.end > out->numbers.end) {
        add_dropped_row(out, gaps.end - 1);
    }
    return capture_writer_drain(&out->pending, out->file, error);
}

static bool write_csv(const frame_feed *feed, FILE *file, fault *error) {
    csv_output out = {.file = file};
    bool ok = feed->scan(feed->context, survey, &out, error) && write_rows(&out, feed, error);
    buffer_free(&out.pending);
    buffer_free(&out.cell);
    frames_free(&out.outline);
    return ok;
}

const capture_writer CSV_WRITER = {"csv", ".csv", false, write_csv};
