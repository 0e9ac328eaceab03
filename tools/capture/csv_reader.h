/* The one reader of every format that is a table. csv_reader.c has its steps. */
#ifndef FRAMEWATCH_CSV_READER_H
#define FRAMEWATCH_CSV_READER_H

#include "capture_facts.h"
#include "capture_format.h"
#include "catalog.h"
#include "decimal.h"
#include "stream_choice.h"

typedef struct {
    column_rule rule; /* owns its header, as the file spells it, and its name */
    size_t index;
    size_t other_index; /* of `since` or `plus`, or NO_COLUMN */
    series *series;
    bool has_number;
    int64_t text_line; /* the first where a counter's column held text, or 0 */
} bound_column;

/* A column that tells the time, and its readings in the first frames. */
typedef struct {
    size_t index;
    double tick_us; /* 0 if it is not known */
    bool is_unit_sure;
    bool is_time_of_day;
    double *readings; /* null if there is no such column */
    size_t count;
} csv_clock;

struct csv_reader {
    const capture_format *format;
    const char *format_name; /* the format's, or that of one of its signatures */
    text_input *input;
    const file_options *options;
    source_info *info;
    frames *frames;
    void *state; /* the format's own */

    buffer preamble; /* the lines above the header */
    buffer header_line;
    csv_row header;
    csv_row row;

    bound_column *columns; /* the frame time first */
    size_t column_count;
    size_t least_cells; /* that a row must have */
    stream_choice streams;
    stream_key stream; /* of the current row: from its columns, or else set by the format */

    char decimal_mark; /* 0 until a number has shown it */
    int64_t decimal_mark_line;
    bool comma_is_decimal; /* some number had a comma that cannot be grouping thousands */

    int64_t next_number;
    int64_t next_start_us;
    int64_t origin_us;     /* the clock's reading at the source's start */
    int64_t last_clock_us; /* for frame times that are a clock's steps */
    bool has_clock;
    int64_t numbers_fell_line;
    int64_t starts_fell_line;
    int64_t carried_us; /* of rows that the format left out, to add to the current frame */
    occurrences untimed;
    occurrences summaries; /* rows of totals, units or headers */
    csv_clock clock;

    bool times_whole_frames; /* and not a part of them, which --column may choose */
    bool places_frames;      /* some column gives their numbers or their starts */
    bool is_sampled;         /* known before the format's `finish` */
};

/* Fills `info` and `set`, which the caller frees whether or not this succeeds. */
bool csv_read(text_input *input, const file_options *options, source_info *info, frames *set,
              fault *error);

/* The stages, each in its own file. */

/* Sets the format, header and preamble, and leaves the input at the first row. */
bool csv_find_header(csv_reader *reader, fault *error);
bool csv_bind_columns(csv_reader *reader, fault *error);
/* Adds the current row's frame. */
bool csv_add_frame(csv_reader *reader, fault *error);
/* After each frame is added. */
void csv_clock_read(csv_reader *reader);
/* After the last: whether the rows are samples, which it notes. */
bool csv_clock_note_samples(csv_reader *reader);

/* For formats. */

/* A cell of the current row as a number, or NaN. */
double csv_number(const csv_reader *reader, size_t index);

/* A `finish` step: notes frame times that look like a clock, or like another unit. */
void csv_doubt_unit(csv_reader *reader);

/* Replaces the header, before the columns are bound. */
void csv_set_header(csv_reader *reader, span line);
/* Splits the preamble's next line that is not blank into `row`. False after the last. */
bool csv_preamble_row(const csv_reader *reader, size_t *position, csv_row *row);

#endif
