/* A run cut into a few stretches of equal length, so that its shape over time can be read from a
 * median for each. Spikes do not move those, and the cost does not grow with the run. */
#ifndef FRAMEWATCH_STRETCHES_H
#define FRAMEWATCH_STRETCHES_H

#include "workload.h"

enum {
    MOST_STRETCHES = 24
};

typedef struct {
    const frames *set;
    size_t count;
    size_t first_row[MOST_STRETCHES + 1]; /* and then the end of the last */
} stretches;

/* Leaves out start-up. A range too short for a steady median has none. */
stretches stretches_cut(const workload *load);

/* The median of the known values over the stretches from `first` up to `end`. */
double stretches_median(const stretches *cut, const double *values, size_t first, size_t end);
/* When a stretch starts. `count` gives the end of the last. */
double stretches_time_us(const stretches *cut, size_t index);

#endif
