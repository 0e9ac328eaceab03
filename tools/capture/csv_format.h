/* What the one CSV reader needs to know about a format. To add one, describe it in a file
 * format_NAME.c and list it in EACH_CSV_FORMAT, below. */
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
    const char *name; /* of the series or the tag */
    /* For a clock: the column whose time to subtract. Its own header means the row before. */
    const char *since;
    const char *plus; /* a column to add */
} column_rule;

typedef struct csv_reader csv_reader;

typedef struct {
    const char *name;
    const char *signature[3]; /* headers that identify it, if all are present */
    const column_rule *rules;

    /* A format that has no header line gives one, and says whether a file's first two rows of
     * numbers are its own. `second` may have no cells. */
    const char *implied_header;
    bool (*starts_with)(const csv_row *first, const csv_row *second);

    bool is_own;              /* every cell is meant for framewatch, so none may be wrong */
    bool rows_grow;           /* columns are added as it is written, so rows differ in width */
    const char *empty_advice; /* for a file with no frames, or null */
    size_t state_size;        /* of the reader's `state`, which starts zeroed */

    /* Steps that a format may add, in the order in which they run. */

    /* After the header is found. */
    void (*begin)(csv_reader *reader, text_input *input);
    /* A rule for a column that has none, or false to ignore it. `name` is room for its name. */
    bool (*classify)(const csv_row *header, span cell, column_rule *rule, buffer *name);
    /* Whether a line belongs to the table, before its cells are counted. */
    bool (*is_row)(csv_reader *reader);
    /* Whether a whole row of the chosen stream is a frame. */
    bool (*is_frame)(csv_reader *reader);
    /* Adds what the format says beside its frames, and its caveats. */
    void (*finish)(csv_reader *reader);
} csv_format;

/* The first that fits a file is taken, so a format comes before those that it extends. */
#define EACH_CSV_FORMAT(ROW)                                                                       \
    ROW(OWN_CSV_FORMAT)                                                                            \
    ROW(FRAMEVIEW_FORMAT)                                                                          \
    ROW(OCAT_FORMAT)                                                                               \
    ROW(PRESENTMON_FORMAT)                                                                         \
    ROW(PRESENTMON_2_FORMAT)                                                                       \
    ROW(MANGOHUD_FORMAT)                                                                           \
    ROW(MANGOHUD_UNTIMED_FORMAT)                                                                   \
    ROW(UNREAL_FORMAT)                                                                             \
    ROW(UNREAL_EVENTS_FORMAT)                                                                      \
    ROW(GFXINFO_FORMAT)                                                                            \
    ROW(FRAPS_FORMAT)                                                                              \
    ROW(SURFACEFLINGER_FORMAT)                                                                     \
    ROW(BARE_FORMAT)

#define DECLARE_CSV_FORMAT(name) extern const csv_format name;
EACH_CSV_FORMAT(DECLARE_CSV_FORMAT)
/* Tried only after all of those. */
extern const csv_format PLAIN_FORMAT;

#endif
