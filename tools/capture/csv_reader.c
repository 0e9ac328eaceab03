/* A table is read in four steps, and only the first looks at a line twice:
 *
 * 1. Find the header (csv_header.c). Each of the first 2,000 lines is split at its likeliest
 *    separator, until one has a format's signature. Failing that, one with a column of frame times
 *    will do, and then rows of numbers with no header.
 * 2. Bind the columns (csv_columns.c). The format's rules say what each header is used for.
 * 3. Read the rows (here, and csv_frame.c). Those of other streams are only counted. In the rest,
 *    each bound cell becomes whole microseconds, so `16.6665` under `frame_ms` is 16,667.
 * 4. Finish. Settle which stream was meant, check the frames against the clock (csv_clock.c), and
 *    note what was odd but could be read.
 *
 * A format may add a step at each point: see capture_format.h.
 *
 * A row that is broken or ambiguous ends the reading, with its line and cause, since a guess would
 * give wrong figures. The exception is a last row that a crash cut off, which is left out. */
#include "csv_reader.h"

#include "alloc.h"

#include <assert.h>
#include <inttypes.h>

enum {
    /* After this many rows that end in equally many decimals, a program is writing them. */
    REGULAR_ROWS = 16,
};

/* What the rows so far looked like, by which a last row that was cut off is known. */
typedef struct {
    int64_t rows;
    size_t cells;       /* the fewest, or where rows grow, the most */
    size_t last_places; /* in each row's last cell, or 0 if they differ */
} row_shape;

static size_t last_places(const csv_row *row) {
    span cell = csv_cell(row, row->count - 1);
    for (size_t places = 0; places < cell.length; places++) {
        char letter = cell.bytes[cell.length - 1 - places];
        if (letter < '0' || letter > '9') {
            return letter == '.' || letter == ',' ? places : 0;
        }
    }
    return 0;
}

static void shape_add(row_shape *shape, const csv_row *row, bool rows_grow) {
    if (!shape->rows++) {
        *shape = (row_shape){1, row->count, last_places(row)};
    }
    if (shape->last_places && shape->last_places != last_places(row)) {
        shape->last_places = 0;
    }
    if ((row->count > shape->cells) == rows_grow) {
        shape->cells = row->count;
    }
}

/* For a row with no line break after it. */
static bool looks_cut(const row_shape *shape, const csv_row *row) {
    return row->unclosed || row->count < shape->cells ||
           (shape->rows >= REGULAR_ROWS && last_places(row) < shape->last_places);
}

static void note_cut_row(csv_reader *reader, int64_t line) {
    source_info_add_note(reader->info,
                         "The last row, on line %" PRId64 ", is cut off, and was left out.", line);
}

/* Only the last row may be short. */
static bool end_at_short_row(csv_reader *reader, fault *error) {
    int64_t line = reader->row.line;
    size_t cells = reader->row.count;
    if (!csv_row_read(&reader->row, reader->input, error)) {
        return false;
    }
    if (reader->row.count || !(reader->frames->count || reader->streams.count)) {
        return fail(error, FAULT_INPUT,
                    "line %" PRId64 " has only %zu of the header's %zu cells. Complete or remove "
                    "it, and use the header's separator.",
                    line, cells, reader->header.count);
    }
    note_cut_row(reader, line);
    return true;
}

static bool refuse_wide_row(const csv_reader *reader, fault *error) {
    return fail(error, FAULT_INPUT, "line %" PRId64 " has %zu cells, and the header has %zu. %s",
                reader->row.line, csv_row_filled(&reader->row), csv_row_filled(&reader->header),
                reader->row.separator == ','
                    ? "A decimal comma or a thousands comma splits a number in two: write decimal "
                      "points, or separate the cells with semicolons."
                    : "Quote any cell that holds the separator.");
}

static size_t index_of(const csv_reader *reader, column_use use) {
    for (size_t i = 0; i < reader->column_count; i++) {
        if (reader->columns[i].rule.use == use) {
            return reader->columns[i].index;
        }
    }
    return NO_COLUMN;
}

/* The columns that tell streams apart. */
typedef struct {
    size_t process;
    size_t swap_chain;
    size_t app;
} stream_columns;

static bool take_row(csv_reader *reader, const stream_columns *at, fault *error) {
    const csv_row *row = &reader->row;
    if (at->process != NO_COLUMN) {
        reader->stream = (stream_key){csv_cell(row, at->process), csv_cell(row, at->swap_chain),
                                      csv_cell(row, at->app)};
        if (stream_choice_is_summary(&reader->streams, &reader->stream)) {
            occurrences_add(&reader->summaries, row->line);
            return true;
        }
    }
    bool keep = true;
    if (reader->stream.process.bytes &&
        !stream_choice_offer(&reader->streams, &reader->stream, row->line, &keep, error)) {
        return false;
    }
    keep = keep && (!reader->format->is_frame || reader->format->is_frame(reader));
    return !keep || csv_add_frame(reader, error);
}

static bool read_rows(csv_reader *reader, fault *error) {
    assert(reader->column_count > 0 && reader->columns[0].rule.use == USE_FRAME_TIME);
    const capture_format *format = reader->format;
    const stream_columns streams = {index_of(reader, USE_PROCESS), index_of(reader, USE_SWAP_CHAIN),
                                    index_of(reader, USE_APP)};
    size_t most_cells = format->rows_grow ? SIZE_MAX : csv_row_filled(&reader->header);
    row_shape shape = {0};
    csv_row *row = &reader->row;
    row->multiline = !format->is_row; /* other text may have stray quotes */
    while (csv_row_read(row, reader->input, error)) {
        if (!row->count) {
            return true;
        }
        if (format->is_row && !format->is_row(reader)) {
            continue;
        }
        if ((!reader->input->line_ended || (row->unclosed && row->multiline)) &&
            looks_cut(&shape, row)) {
            note_cut_row(reader, row->line);
            return true;
        }
        if (row->count < reader->least_cells && !format->rows_grow) {
            return end_at_short_row(reader, error);
        }
        if (row->count > most_cells && csv_row_filled(row) > most_cells) {
            return refuse_wide_row(reader, error);
        }
        shape_add(&shape, row, format->rows_grow);
        if (!take_row(reader, &streams, error)) {
            return false;
        }
    }
    return false;
}

static bool settle_stream(csv_reader *reader, fault *error) {
    if (!reader->streams.count) {
        return !reader->options->stream || !reader->frames->count ||
               fail(error, FAULT_USAGE, "this %s file has only one stream. Leave out --stream.",
                    reader->format_name);
    }
    return stream_choice_settle(&reader->streams, reader->info, error);
}

/* A column that is not all numbers is no counter. */
static void drop_text_columns(csv_reader *reader) {
    for (size_t i = 0; i < reader->column_count; i++) {
        const bound_column *column = &reader->columns[i];
        if (!column->text_line || !column->has_number) {
            continue;
        }
        for (size_t row = 0; row < reader->frames->count; row++) {
            column->series->values[row] = UNKNOWN;
        }
        source_info_add_note(reader->info,
                             "Column %s was left out, since line %" PRId64 " is not a number.",
                             quote(column->rule.header).text, column->text_line);
    }
}

/* As a spreadsheet's row of totals is, within the rounding of each. */
static bool last_is_sum_of_rest(const frames *set) {
    double rest_us = 0;
    for (size_t row = 0; row + 1 < set->count; row++) {
        rest_us += set->frame_us[row];
    }
    return set->count >= REGULAR_ROWS && rest_us > 0 &&
           fabs(set->frame_us[set->count - 1] - rest_us) <= (double)set->count;
}

static void note_oddities(csv_reader *reader) {
    source_info *info = reader->info;
    capture_note_rows(info,
                      reader->format->is_own ? "Rows with no frame time count as dropped"
                                             : "Rows with no frame time were left out",
                      reader->untimed);
    capture_note_rows(info, "Rows that name no process, such as totals or units, were left out",
                      reader->summaries);
    if (last_is_sum_of_rest(reader->frames)) {
        source_info_add_note(
            info, "The last frame is the sum of the others. If its row is a total, remove it.");
    }
    if (reader->numbers_fell_line) {
        source_info_add_note(info,
                             "The frame numbers stop rising at line %" PRId64
                             ", so rows are counted from there.",
                             reader->numbers_fell_line);
    }
    if (reader->starts_fell_line) {
        source_info_add_note(
            info, "The clock runs backwards at line %" PRId64 ", so frames are summed from there.",
            reader->starts_fell_line);
    }
    bool commas_expected = reader->row.separator == ';' && reader->header.count > 1;
    if (reader->decimal_mark == ',' && !reader->comma_is_decimal && !commas_expected) {
        source_info_add_note(info,
                             "Commas in numbers, as on line %" PRId64 ", were read as decimal "
                             "marks. If they group thousands, remove them.",
                             reader->decimal_mark_line);
    }
}

static bool finish(csv_reader *reader, fault *error) {
    const column_rule *time = &reader->columns[0].rule;
    if (!reader->frames->count) {
        const char *advice = reader->format->empty_advice;
        return fail(error, FAULT_INPUT, "this %s file has no frames in its column %s. %s",
                    reader->format_name, quote(time->header).text,
                    advice ? advice : "Record for longer.");
    }
    reader->info->format = alloc_text(reader->format_name);
    buffer column = {0};
    buffer_add_text(&column, time->header);
    if (reader->columns[0].other_index != NO_COLUMN &&
        reader->columns[0].other_index != reader->columns[0].index) {
        buffer_printf(&column, time->plus ? " + %s" : " - %s",
                      time->plus ? time->plus : time->since);
    }
    reader->info->column = column.bytes;
    reader->is_sampled = csv_clock_note_samples(reader);
    drop_text_columns(reader);
    note_oddities(reader);
    if (reader->format->finish) {
        reader->format->finish(reader);
    }
    return true;
}

static void reader_free(csv_reader *reader) {
    for (size_t i = 0; i < reader->column_count; i++) {
        free((char *)reader->columns[i].rule.header);
        free((char *)reader->columns[i].rule.name);
    }
    free(reader->columns);
    free(reader->state);
    free(reader->clock.readings);
    buffer_free(&reader->preamble);
    buffer_free(&reader->header_line);
    csv_row_free(&reader->header);
    csv_row_free(&reader->row);
    stream_choice_free(&reader->streams);
}

bool csv_read(text_input *input, const file_options *options, source_info *info, frames *set,
              fault *error) {
    csv_reader reader = {.input = input,
                         .options = options,
                         .info = info,
                         .frames = set,
                         .streams = {.wanted = options->stream}};
    bool ok = csv_find_header(&reader, error);
    if (ok) {
        reader.state = alloc_zeroed(1, reader.format->state_size);
        if (reader.format->begin) {
            reader.format->begin(&reader);
        }
        ok = csv_bind_columns(&reader, error) && read_rows(&reader, error) &&
             settle_stream(&reader, error) && finish(&reader, error);
    }
    reader_free(&reader);
    return ok;
}
