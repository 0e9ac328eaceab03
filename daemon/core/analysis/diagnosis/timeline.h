/* Frames as a graph shows them: loading sections included, and thinned without hiding a spike. */
#ifndef FRAMEWATCH_TIMELINE_H
#define FRAMEWATCH_TIMELINE_H

#include "causes.h"

/* Borrows its frames, and points into itself, so it must not be copied. */
typedef struct {
    const frames *all;
    frames play;  /* a copy without the loading sections, if there are any */
    causes study; /* of the play alone, so that it agrees with every other report */
} timeline;

/* Without `loading_apart`, loading sections are judged like any other frames. */
void timeline_study(timeline *self, const frames *all, double budget_us, bool loading_apart);
void timeline_free(timeline *self);

/* When that frame started, or the next that is held, or else when the last ended. */
int64_t timeline_time_us(const timeline *self, int64_t number);

/* Rows are those of `all`. */

/* The name of a hitch's cause, "loading" in a loading section, and otherwise null. */
const char *timeline_cause(const timeline *self, size_t row);

/* Consecutive rows that one point of a graph stands for. */
typedef struct {
    size_t first;
    size_t end;
    size_t shown; /* the longest hitch, or else the longest frame */
    size_t collections;
} timeline_point;

/* How many rows each point must stand for, to have at most `most_points`. */
size_t timeline_rows_per_point(const timeline *self, size_t most_points);
timeline_point timeline_point_from(const timeline *self, size_t first, size_t rows);

/* The lowest and the highest known value among a point's rows. */
double timeline_lowest(timeline_point point, const double *values);
double timeline_highest(timeline_point point, const double *values);

#endif
