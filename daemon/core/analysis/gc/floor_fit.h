/* How likely it is that some readings of the heap's floor come from a leak. */
#ifndef FRAMEWATCH_FLOOR_FIT_H
#define FRAMEWATCH_FLOOR_FIT_H

#include "floor_points.h"

/* What the two chances leave of 1 is that of a rise too slight, or too lately stopped, to call. */
typedef struct {
    double leak_chance;
    double no_leak_chance;
    double scatter_bytes; /* the garbage in a reading, on average */
    /* If it leaks: */
    double slope_bytes; /* what it would add over the length of the run, at its latest rate */
    double end_bytes;   /* what is kept at the end */
} floor_fit;

/* Of the points from the share `start` of the run onwards. All zero if those are too few. */
floor_fit floor_fit_of(const floor_points *points, double start);

#endif
