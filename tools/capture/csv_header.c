/* Tells a table's format and separator from the lines at its top. */
#include "csv_reader.h"

#include "alloc.h"

#include <inttypes.h>

#define ADDRESS(name) &(name),
static const csv_format *const FORMATS[] = {EACH_CSV_FORMAT(ADDRESS)};

/* Files that these tools write beside, or instead of, their frames. */
static const struct {
    const char *text;
    const char *advice;
} NEAR_MISSES[] = {
    {"Graphics info for pid", "this is gfxinfo's summary, which has no frames. Get them with: adb "
                              "shell dumpsys gfxinfo PACKAGE framestats"},
    {"Applications Graphics Acceleration Info",
     "this gfxinfo dump has no frames. With the app "
     "running, get them with: adb shell dumpsys gfxinfo PACKAGE framestats"},
    {"0.1% Min FPS", "this is MangoHud's summary. Give the log whose name lacks _summary."},
    {"Frames, Time (ms), Min",
     "this is FRAPS's summary. Give the file that ends in frametimes.csv."},
};

enum {
    /* gfxinfo prints the most above its table: some hundreds of lines. */
    MAX_PREAMBLE_LINES = 2000,
    MAX_PREAMBLE_BYTES = 4 * 1024 * 1024,
};

/* Splits at the separator that gives the most cells, or else at `fallback`. */
static void split_guessing(csv_row *row, span line, char fallback) {
    char best = fallback;
    size_t most_cells = 1;
    for (const char *separator = ",;\t|"; *separator; separator++) {
        row->separator = *separator;
        csv_row_split(row, line);
        if (row->count > most_cells) {
            best = *separator;
            most_cells = row->count;
        }
    }
    row->separator = best;
    csv_row_split(row, line);
}

/* Under a header of one cell, a comma can only be a decimal one. */
static void split_header(csv_row *row, span line) {
    split_guessing(row, line, ';');
}

void csv_set_header(csv_reader *reader, span line) {
    buffer_resize(&reader->header_line, 0);
    buffer_add(&reader->header_line, line.bytes, line.length);
    split_header(&reader->header, span_of_buffer(&reader->header_line));
}

bool csv_preamble_row(const csv_reader *reader, size_t *position, csv_row *row) {
    span rest = span_from(span_of_buffer(&reader->preamble), *position);
    row->separator = reader->row.separator;
    while (rest.length) {
        csv_row_split(row, span_take(&rest, '\n'));
        *position = reader->preamble.length - rest.length;
        if (csv_row_filled(row)) {
            return true;
        }
    }
    return false;
}

static bool has_signature(const csv_format *format, const csv_row *row) {
    for (size_t i = 0; i < COUNT_OF(format->signature) && format->signature[i]; i++) {
        if (csv_row_find(row, format->signature[i], 0) == NO_COLUMN) {
            return false;
        }
    }
    return format->signature[0] != NULL;
}

static const csv_format *known_format(const csv_reader *reader) {
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        if (has_signature(FORMATS[i], &reader->row)) {
            return FORMATS[i];
        }
    }
    return NULL;
}

static const csv_format *plain_format(const csv_reader *reader) {
    const char *chosen = reader->options->column;
    for (const column_rule *rule = PLAIN_FORMAT.rules; rule->header; rule++) {
        if (csv_row_find(&reader->row, chosen ? chosen : rule->header, 0) != NO_COLUMN) {
            return &PLAIN_FORMAT;
        }
    }
    return NULL;
}

/* Leaves the input after the header if `recognise` finds one. The lines before it, or else all
 * that were searched, become the preamble. */
static bool search(csv_reader *reader, text_input *input,
                   const csv_format *(*recognise)(const csv_reader *), fault *error) {
    text_input_rewind(input);
    buffer_resize(&reader->preamble, 0);
    while (input->line < MAX_PREAMBLE_LINES && reader->preamble.length < MAX_PREAMBLE_BYTES) {
        span line;
        if (!text_input_line(input, &line, error)) {
            return false;
        }
        if (!line.bytes) {
            break;
        }
        split_header(&reader->row, line);
        reader->format = recognise(reader);
        if (reader->format) {
            csv_set_header(reader, line);
            reader->header.line = input->line;
            break;
        }
        buffer_add(&reader->preamble, line.bytes, line.length);
        buffer_add(&reader->preamble, "\n", 1);
    }
    return true;
}

static bool starts_with_number(const csv_row *row) {
    decimal number;
    return decimal_parse(csv_cell(row, 0), &number) == CELL_NUMBER;
}

/* Finds the first row that starts with a number, and counts the lines above it. False if there is
 * none, or if the line before may be a header, whose column is then not known to be frame times. */
static bool find_numbers(span *rest, csv_row *first, int64_t *lines_above) {
    bool under_header = false;
    for (*lines_above = 0; rest->length; ++*lines_above) {
        span line = span_trim(span_take(rest, '\n'));
        split_guessing(first, line, ',');
        if (starts_with_number(first)) {
            return !under_header;
        }
        under_header = csv_row_filled(first) && !span_starts_with(line, "# ") &&
                       !span_starts_with(line, "//") && !span_starts_with(line, "```");
    }
    return false;
}

/* After a search that found no header. Leaves the input at the first row of numbers. */
static bool search_headerless(csv_reader *reader, text_input *input, fault *error) {
    span rest = span_of_buffer(&reader->preamble);
    csv_row *first = &reader->header, *second = &reader->row;
    int64_t lines_above;
    if (!find_numbers(&rest, first, &lines_above)) {
        return true;
    }
    do {
        span line = span_trim(span_take(&rest, '\n'));
        split_guessing(second, line, memchr(line.bytes, ' ', line.length) ? ' ' : ',');
    } while (!csv_row_filled(second) && rest.length);
    for (size_t i = 0; i < COUNT_OF(FORMATS) && !reader->format; i++) {
        if (FORMATS[i]->starts_with && FORMATS[i]->starts_with(first, second)) {
            reader->format = FORMATS[i];
            csv_set_header(reader, span_of(FORMATS[i]->implied_header));
        }
    }
    reader->header.line = lines_above + 1;
    text_input_rewind(input);
    span skipped;
    while (input->line < lines_above) {
        if (!text_input_line(input, &skipped, error)) {
            return false;
        }
    }
    return true;
}

static bool refuse_near_miss(const csv_reader *reader, fault *error) {
    for (size_t i = 0; i < COUNT_OF(NEAR_MISSES); i++) {
        if (strstr(buffer_text(&reader->preamble), NEAR_MISSES[i].text)) {
            return fail(error, FAULT_INPUT, "%s", NEAR_MISSES[i].advice);
        }
    }
    return true;
}

static bool refuse_unknown(const csv_reader *reader, fault *error) {
    span text = span_of_buffer(&reader->preamble);
    if (memchr(text.bytes, '\0', text.length)) {
        return fail(error, FAULT_INPUT, "it is not text, nor a session file.");
    }
    int64_t line = 1;
    span first = span_take(&text, '\n');
    for (; !span_trim(first).length; first = span_take(&text, '\n'), line++) {
        if (!text.length) {
            return fail(error, FAULT_INPUT, "it is empty.");
        }
    }
    if (reader->options->column) {
        return fail(error, FAULT_INPUT,
                    "no header in it has the column %s. Line %" PRId64 " is %s.",
                    quote(reader->options->column).text, line, span_quote(first).text);
    }
    return fail(error, FAULT_INPUT,
                "it is in no known format: line %" PRId64 " is %s. Put the header frame_ms above "
                "the frame times, or name their column with --column.",
                line, span_quote(first).text);
}

bool csv_find_header(csv_reader *reader, text_input *input, fault *error) {
    bool ok = search(reader, input, known_format, error) &&
              (reader->format || search(reader, input, plain_format, error)) &&
              (reader->format ||
               (refuse_near_miss(reader, error) && search_headerless(reader, input, error))) &&
              (reader->format || refuse_unknown(reader, error));
    input->holding = false;
    return ok;
}
