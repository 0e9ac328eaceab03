/* The few readings of the heap that say most about what the game keeps. */
#ifndef FRAMEWATCH_FLOOR_POINTS_H
#define FRAMEWATCH_FLOOR_POINTS_H

#include "heap_curve.h"

enum {
    FLOOR_SLICES = 32,
    /* One for each slice of the run, and the heap at its start. */
    FLOOR_MOST_POINTS = FLOOR_SLICES + 1,
    LIFETIME_COUNT = 16,
};

typedef struct {
    double at; /* from 0 at the start of the run to 1 at its end */
    double bytes;
    /* The objects, in any unit, that would still be alive if they had each of the lifetimes. */
    double alive[LIFETIME_COUNT];
} floor_point;

typedef struct {
    floor_point items[FLOOR_MOST_POINTS]; /* in order */
    size_t count;
} floor_points;

/* Rows in which the heap is known, in order. */
typedef struct {
    size_t *rows;
    size_t count;
} floor_rows;

/* Where the deepest falls of the heap end. The caller frees the rows. */
floor_rows floor_find_troughs(const heap_curve *heap, size_t row_count);
/* The heap at the start, and the lowest of `taken` in each slice of the run. */
floor_points floor_points_of(const workload *load, const heap_curve *heap, const floor_rows *taken);

#endif
