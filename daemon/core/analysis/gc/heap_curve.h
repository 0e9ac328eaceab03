/* The heap figure as a list of its moves, and the kind of memory manager that they show. */
#ifndef FRAMEWATCH_HEAP_CURVE_H
#define FRAMEWATCH_HEAP_CURVE_H

#include "workload.h"

typedef enum {
    HEAP_ABSENT,
    HEAP_FROZEN,    /* it all but never changes */
    HEAP_GROWING,   /* it never falls */
    HEAP_MANUAL,    /* the game frees its own memory, so a fall is no collection */
    HEAP_SAWTOOTH,  /* it rises with allocation, and falls at collections */
    HEAP_STAIRCASE, /* it leaves out new objects, and so moves only at collections */
} heap_shape;

typedef struct {
    size_t row;
    size_t rows; /* since the move before */
    double bytes;
    double allocs; /* in those rows; without counts, one a frame */
} heap_move;

typedef struct {
    heap_shape shape;
    const double *bytes; /* or null */
    heap_move *moves;
    size_t move_count;
    size_t fall_count;
    double risen_bytes;
    double climb_bytes;     /* between one fall and the next, typically */
    double bytes_per_alloc; /* in a typical rise */
    size_t sample_rows;     /* above 1 where the figure is refreshed only every few frames */
    bool blurred; /* a sawtooth so coarse or seldom sampled that it may hide collections */
} heap_curve;

heap_curve heap_curve_read(const workload *load);
void heap_curve_free(heap_curve *curve);

static inline bool heap_is_usable(const heap_curve *curve) {
    return curve->shape > HEAP_FROZEN;
}

/* "sawtooth" and so on; null for HEAP_ABSENT. */
const char *heap_shape_name(heap_shape shape);

#endif
