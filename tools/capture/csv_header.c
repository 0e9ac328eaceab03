/* Tells a table's format and separator from the lines at its top. */
#include "csv_reader.h"

#include "alloc.h"

#include <inttypes.h>

enum {
    /* gfxinfo prints the most above its table: some hundreds of lines. */
    MAX_PREAMBLE_LINES = 2000,
    MAX_PREAMBLE_BYTES = 4 * 1024 * 1024,
};

/* Under a header of one cell, a comma can only be a decimal one. */
static void split_header(csv_row *row, span line) {
    csv_row_split_guessing(row, line, ';');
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

static bool take_format(csv_reader *reader, const capture_format *format, const char *name) {
    reader->format = format;
    reader->format_name = name ? name : format->name;
    return true;
}

static bool has_headers(const csv_row *row, const char *const *headers, size_t most) {
    for (size_t i = 0; i < most && headers[i]; i++) {
        if (csv_row_find(row, headers[i], 0) == NO_COLUMN) {
            return false;
        }
    }
    return headers[0] != NULL;
}

static bool is_known_header(csv_reader *reader) {
    const capture_format *format;
    for (size_t at = 0; (format = capture_format_next(&at));) {
        for (size_t i = 0; i < COUNT_OF(format->signatures); i++) {
            if (has_headers(&reader->row, format->signatures[i].headers,
                            COUNT_OF(format->signatures[i].headers))) {
                return take_format(reader, format, format->signatures[i].name);
            }
        }
    }
    return false;
}

static bool is_plain_header(csv_reader *reader) {
    const char *chosen = reader->options->column;
    for (const column_rule *rule = PLAIN_FORMAT.rules; rule->header; rule++) {
        if (csv_row_find(&reader->row, chosen ? chosen : rule->header, 0) != NO_COLUMN) {
            return take_format(reader, &PLAIN_FORMAT, NULL);
        }
    }
    return false;
}

/* Leaves the input after the header if `recognise` finds one. The lines before it, or else all
 * that were searched, become the preamble. */
static bool search(csv_reader *reader, bool (*recognise)(csv_reader *), fault *error) {
    text_input *input = reader->input;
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
        if (recognise(reader)) {
            csv_set_header(reader, line);
            reader->header.line = input->line;
            break;
        }
        buffer_add(&reader->preamble, line.bytes, line.length);
        buffer_add(&reader->preamble, "\n", 1);
    }
    return true;
}

/* Finds the first row that starts with a number, and counts the lines above it. False if there is
 * none, or if the line before may be a header, whose column is then not known to be frame times. */
static bool find_numbers(span *rest, csv_row *first, int64_t *lines_above) {
    bool under_header = false;
    for (*lines_above = 0; rest->length; ++*lines_above) {
        span line = span_trim(span_take(rest, '\n'));
        csv_row_split_guessing(first, line, ',');
        if (is_known(cell_number(csv_cell(first, 0)))) {
            return !under_header;
        }
        under_header = csv_row_filled(first) && !span_starts_with(line, "# ") &&
                       !span_starts_with(line, "//") && !span_starts_with(line, "```");
    }
    return false;
}

/* After a search that found no header. Leaves the input at the first row of numbers. */
static bool search_headerless(csv_reader *reader, fault *error) {
    span rest = span_of_buffer(&reader->preamble);
    csv_row *first = &reader->header, *second = &reader->row;
    int64_t lines_above;
    if (!find_numbers(&rest, first, &lines_above)) {
        return true;
    }
    do {
        span line = span_trim(span_take(&rest, '\n'));
        csv_row_split_guessing(second, line, memchr(line.bytes, ' ', line.length) ? ' ' : ',');
    } while (!csv_row_filled(second) && rest.length);
    const capture_format *format;
    for (size_t at = 0; !reader->format && (format = capture_format_next(&at));) {
        if (format->starts_with && format->starts_with(first, second)) {
            take_format(reader, format, NULL);
            csv_set_header(reader, span_of(format->implied_header));
        }
    }
    reader->header.line = lines_above + 1;
    text_input_rewind(reader->input);
    span skipped;
    while (reader->input->line < lines_above) {
        if (!text_input_line(reader->input, &skipped, error)) {
            return false;
        }
    }
    return true;
}

static bool refuse_near_miss(const csv_reader *reader, fault *error) {
    const capture_format *format;
    for (size_t at = 0; (format = capture_format_next(&at));) {
        for (size_t i = 0; i < COUNT_OF(format->near_misses) && format->near_misses[i].text; i++) {
            if (strstr(buffer_text(&reader->preamble), format->near_misses[i].text)) {
                return fail(error, FAULT_INPUT, "%s", format->near_misses[i].advice);
            }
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

bool csv_find_header(csv_reader *reader, fault *error) {
    bool ok =
        search(reader, is_known_header, error) &&
        (reader->format || search(reader, is_plain_header, error)) &&
        (reader->format || (refuse_near_miss(reader, error) && search_headerless(reader, error))) &&
        (reader->format || refuse_unknown(reader, error));
    reader->input->holding = false;
    return ok;
}
