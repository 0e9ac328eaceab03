/* Frames in columns, with their markers, sections and gaps: what every analysis reads.
 * A zeroed `frames` is an empty one. It owns everything that it points to. */
#ifndef FRAMEWATCH_FRAMES_H
#define FRAMEWATCH_FRAMES_H

#include "series.h"

#include <stddef.h>
#include <stdint.h>

/* The frames numbered from `first` up to, but not including, `end`. */
typedef struct {
    int64_t first;
    int64_t end;
} frame_range;

#define ALL_FRAMES ((frame_range){0, INT64_MAX})

/* Empty, with `first` at or past `end`, if they do not meet. */
static inline frame_range range_overlap(frame_range a, frame_range b) {
    return (frame_range){a.first > b.first ? a.first : b.first, a.end < b.end ? a.end : b.end};
}

typedef struct {
    int64_t frame;
    char *text;
} marker;

typedef struct {
    frame_range range;
    char *name;
    bool loading;
} section;

/* A *row* is a position in these arrays, and a *number* is what the game called the frame. Numbers
 * rise, and skip where frames were dropped or left out. The three lists are in order of frame. */
typedef struct {
    size_t count;
    size_t capacity;
    int64_t *number;
    int64_t *start_us; /* since the source's start; never falls */
    double *frame_us;  /* whole, and always known */

    series *series; /* ordered by type, then by first appearance */
    size_t series_count;

    marker *markers;
    size_t marker_count;
    section *sections;
    size_t section_count;
    frame_range *gaps; /* dropped frames */
    size_t gap_count;
} frames;

void frames_free(frames *set);
/* Removes the rows and the three lists, and keeps the series and their memory. */
void frames_clear(frames *set);

/* Makes room for this many rows in all. */
void frames_reserve(frames *set, size_t capacity);
/* Adds `count` rows, unknown in every series, and returns the first. The caller fills `number`,
 * `start_us` and `frame_us`. Moves every array of values. */
size_t frames_add_rows(frames *set, size_t count);
/* Finds a series, or adds it as unknown in every row. Adding one moves the others' structs. */
series *frames_ensure_series(frames *set, series_type type, const char *name);
void frames_add_marker(frames *set, int64_t frame, const char *text);
/* A section or gap that continues the last one is joined to it. */
void frames_add_section(frames *set, frame_range range, const char *name, bool loading);
void frames_add_gap(frames *set, frame_range range);

/* Appends the part of `from` that lies in `range`. It must follow what `to` holds. */
void frames_append(frames *to, const frames *from, frame_range range);
/* The same, without the markers, sections and gaps. */
void frames_append_rows(frames *to, const frames *from, frame_range range);
/* Forgets the oldest rows, and what lies before the rest. */
void frames_keep_last(frames *set, size_t count);
/* Removes each series that has no known value. */
void frames_prune(frames *set);

/* Null if there is none. `name` is "" for a type that has no names. */
const series *frames_find(const frames *set, series_type type, const char *name);
/* The values of a type that has no names, such as SERIES_HEAP, or null. */
const double *frames_values(const frames *set, series_type type);
/* The first row whose number is `number` or more; `count` if there is none. */
size_t frames_row_of(const frames *set, int64_t number);
/* The first row that starts at `time_us` or later; `count` if there is none. */
size_t frames_row_at(const frames *set, int64_t time_us);
/* The first marker on frame `number` or later; `marker_count` if there is none. */
size_t frames_marker_from(const frames *set, int64_t number);
/* Null outside any section. */
const section *frames_section_of(const frames *set, int64_t number);
int64_t frames_dropped(const frames *set);
/* From the first row or gap to the last; {0, 0} if there is none. */
frame_range frames_span(const frames *set);
/* When the last row ended; 0 if there is none. */
int64_t frames_end_us(const frames *set);

static inline bool frames_is_empty(const frames *set) {
    return set->count == 0 && set->gap_count == 0 && set->marker_count == 0;
}

#endif
