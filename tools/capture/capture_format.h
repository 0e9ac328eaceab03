/* A format that framewatch reads. To add one, write formats/NAME.c, and define NAME_FORMAT in it.
 * The build lists that folder, so nothing else changes. */
#ifndef FRAMEWATCH_CAPTURE_FORMAT_H
#define FRAMEWATCH_CAPTURE_FORMAT_H

#include "catalog.h"
#include "csv_row.h"
#include "format_list.h"

typedef enum {
    USE_FRAME_TIME,
    USE_FRAME_NUMBER,
    USE_START,
    USE_SERIES,
    USE_SECTION,
    USE_MARKER,
    USE_TAG, /* from the stream's first row */
    USE_APP,
    USE_PROCESS,
    USE_SWAP_CHAIN,
} column_use;

/* A column's unit, as the power of ten that turns it into microseconds. */
enum {
    IN_NS = -3,
    IN_US = 0,
    IN_MS = 3,
    IN_SECONDS = 6,
};

/* Where several rules would fill the same thing, the first whose column is present does. */
typedef struct {
    const char *header; /* null ends a list */
    column_use use;
    int unit;
    series_type type;
    bool is_background; /* a track with ROLE_BACKGROUND */
    const char *name;   /* of the series or the tag */
    /* For a clock: the column whose time to subtract. Its own header means the row before. */
    const char *since;
    const char *plus; /* a column to add */
} column_rule;

/* Of the formats that fit a file, the one that is tried first is taken. */
typedef enum {
    TRIED_EARLY = -1,
    TRIED_IN_TURN, /* in the order of their files' names */
    TRIED_LATE,
    TRIED_COUNT = 3,
} format_order;

typedef struct csv_reader csv_reader;

typedef struct {
    const char *name;
    format_order tried;

    /* For a format that is no table: whether a file's first megabyte is its own, and its reader.
     * A NUL follows `opening`. The reader fills `info` and `set`, which the caller frees whether or
     * not it succeeds. */
    bool (*fits)(span opening);
    bool (*read)(text_input *input, const file_options *options, source_info *info, frames *set,
                 fault *error);

    /* The rest is for a table, which csv_reader.c reads. A line is its header if it has all the
     * headers of one of these. The first that fits may give the format another name. */
    struct {
        const char *headers[3];
        const char *name;
    } signatures[4];
    /* Text in the files that its tool writes beside, or instead of, its frames. */
    struct {
        const char *text;
        const char *advice;
    } near_misses[2];
    const column_rule *rules;

    /* A format that has no header line gives one, and says whether a file's first two rows of
     * numbers are its own. `second` may have no cells. */
    const char *implied_header;
    bool (*starts_with)(const csv_row *first, const csv_row *second);

    bool is_own;                /* every cell is meant for framewatch, so none may be wrong */
    bool rows_grow;             /* columns are added as it is written, so rows differ in width */
    const char *empty_advice;   /* for a file with no frames, or null */
    const char *sampled_advice; /* for a file whose rows are samples, or null */
    bool has_render_times;      /* which need not add up to the time that passed */
    size_t state_size;          /* of the reader's `state`, which starts zeroed */

    /* Steps that a format may add, in the order in which they run. */

    /* After the header is found. */
    void (*begin)(csv_reader *reader);
    /* A rule for a column that has none, or false to ignore it. `name` is room for its name. */
    bool (*classify)(const csv_row *header, span cell, column_rule *rule, buffer *name);
    /* Whether a line belongs to the table, before its cells are counted. */
    bool (*is_row)(csv_reader *reader);
    /* Whether a whole row of the chosen stream is a frame. */
    bool (*is_frame)(csv_reader *reader);
    /* Adds what the format says beside its frames, and its caveats. */
    void (*finish)(csv_reader *reader);
} capture_format;

#define DECLARE_FORMAT(name) extern const capture_format name;
EACH_CAPTURE_FORMAT(DECLARE_FORMAT)

/* Each format in the order in which they are tried, and then null. `position` starts at 0. */
const capture_format *capture_format_next(size_t *position);

#endif
