/* What the one CSV reader needs to know about a format. To add one, describe it in a file
 * format_NAME.c and list it in csv_header.c. */
#ifndef FRAMEWATCH_CSV_FORMAT_H
#define FRAMEWATCH_CSV_FORMAT_H

#include "csv_row.h"
#include "series.h"

typedef enum {
    USE_FRAME_TIME,
    USE_FRAME_NUMBER,
    USE_START,
    USE_SERIES,
    USE_SECTION,
    USE_MARKER,
    USE_TAG, /* from the stream's first row */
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
    const char *name; /* of the series or the tag */
    /* For a clock: the column whose time to subtract. Its own header means the row before. */
    const char *since;
} column_rule;

typedef enum {
    ROW_FRAME,
    ROW_OTHER,  /* not a frame */
    ROW_BROKEN, /* with a fault */
} row_kind;

typedef struct csv_reader csv_reader;

typedef struct {
    const char *name;
    const char *signature[3]; /* headers that identify it, if all are present */
    const column_rule *rules;

    /* A format that has no header line gives one, and says whether its first row is `first`.
     * `second` may have no cells. */
    const char *implied_header;
    bool (*starts_with)(const csv_row *first, const csv_row *second);

    bool is_own;    /* every cell is meant for framewatch, so none may be wrong */
    bool rows_grow; /* rows may be wider than the header */

    /* The rest may be null. */

    /* A rule for a column that has none, or false to ignore it. `name` is room for its name. */
    bool (*classify)(const csv_row *header, span cell, column_rule *rule, buffer *name);
    /* Sees each row before it is checked. It may keep `state_size` bytes in the reader's `state`.
     */
    row_kind (*screen)(csv_reader *reader, fault *error);
    size_t state_size;
    /* Adds what the format says beside its frames, and its caveats. */
    void (*finish)(csv_reader *reader);
} csv_format;

extern const csv_format OWN_CSV_FORMAT;

#endif
