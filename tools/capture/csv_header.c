/* Tells a table's format and separator from the lines at its top. */
#include "csv_reader.h"

#include "alloc.h"

#include <inttypes.h>

/* The first that fits is taken, so a format comes before those that it extends. */
static const csv_format *const FORMATS[] = {
    &OWN_CSV_FORMAT,
};

/* Any table in which --column names the frame time. */
static const csv_format PLAIN_FORMAT = {
    .name = "plain CSV",
    .rules = (const column_rule[]){{0}},
};

enum {
    /* gfxinfo prints the most above its table: some hundreds of lines. */
    MAX_PREAMBLE_LINES = 2000,
    MAX_PREAMBLE_BYTES = 4 * 1024 * 1024,
};

/* Between cells that hold none, so that a lone column may have decimal commas. */
static const char NO_SEPARATOR = ';';

static void split_header(csv_row *row, span line) {
    char best = NO_SEPARATOR;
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

static bool has_signature(const csv_format *format, const csv_row *row) {
    for (size_t i = 0; i < COUNT_OF(format->signature) && format->signature[i]; i++) {
        if (csv_row_find(row, format->signature[i], 0) == NO_COLUMN) {
            return false;
        }
    }
    return format->signature[0] != NULL;
}

static void keep_header(csv_reader *reader, const csv_format *format, span line) {
    reader->format = format;
    buffer_add(&reader->header_line, line.bytes, line.length);
    split_header(&reader->header, (span){reader->header_line.bytes, line.length});
    reader->header.line = reader->row.line;
}

static const csv_format *format_with_signature(const csv_reader *reader) {
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        if (has_signature(FORMATS[i], &reader->row)) {
            return FORMATS[i];
        }
    }
    return NULL;
}

static const csv_format *format_with_chosen_column(const csv_reader *reader) {
    const char *column = reader->options->column;
    return column && csv_row_find(&reader->row, column, 0) != NO_COLUMN ? &PLAIN_FORMAT : NULL;
}

/* Leaves the input after the header, if `recognise` finds one. */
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
        reader->row.line = input->line;
        split_header(&reader->row, line);
        const csv_format *format = recognise(reader);
        if (format) {
            keep_header(reader, format, line);
            break;
        }
        buffer_add(&reader->preamble, line.bytes, line.length);
        buffer_add(&reader->preamble, "\n", 1);
    }
    return true;
}

static bool explain_unknown(const csv_reader *reader, fault *error) {
    const char *text = buffer_text(&reader->preamble);
    if (strlen(text) < reader->preamble.length) {
        return fail(error, FAULT_INPUT, "it is not text, nor a session file.");
    }
    text += strspn(text, " \t\n");
    if (!*text) {
        return fail(error, FAULT_INPUT, "it is empty.");
    }
    if (reader->options->column) {
        return fail(error, FAULT_INPUT, "no header in it has the column %s. It starts with %s.",
                    quote(reader->options->column).text,
                    span_quote((span){text, strcspn(text, "\n")}).text);
    }
    return fail(error, FAULT_INPUT,
                "no header in it is of a known format. It starts with %s. Call the column of "
                "frame times frame_ms, or name it with --column.",
                span_quote((span){text, strcspn(text, "\n")}).text);
}

bool csv_find_header(csv_reader *reader, text_input *input, fault *error) {
    if (!search(reader, input, format_with_signature, error) ||
        (!reader->format && !search(reader, input, format_with_chosen_column, error))) {
        return false;
    }
    input->holding = false;
    return reader->format || explain_unknown(reader, error);
}
