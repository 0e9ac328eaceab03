/* A run of values for a terminal to draw as columns. */
#ifndef FRAMEWATCH_GRAPH_H
#define FRAMEWATCH_GRAPH_H

#include "value.h"

#include <stddef.h>

typedef struct {
    const double *values; /* NaN leaves a gap */
    size_t count;
    unit unit;
    double budget;     /* drawn as a line; 0 for none */
    double hitch;      /* higher values are marked; 0 for none */
    value first, last; /* what the two ends stand for */
} graph;

#endif
