/* Garbage collections: those that the runtime reports, or else those that the heap curve shows. */
#ifndef FRAMEWATCH_COLLECTIONS_H
#define FRAMEWATCH_COLLECTIONS_H

#include "heap_curve.h"

typedef struct {
    size_t first_row;   /* before `row` where it was spread over several frames */
    size_t row;         /* where it finished */
    double freed_bytes; /* unknown where the heap does not show it */
    bool pause_unknown; /* it was not timed, and its frame gives no estimate */
} collection;

typedef struct {
    collection *items; /* in order; they never overlap */
    size_t count;
    bool reported;             /* by the runtime, and so facts */
    bool known;                /* false where nothing could have shown a collection */
    bool between_callbacks;    /* as in a browser: see late_starts.h */
    double *reported_pause_us; /* for each row; null where the runtime reports no pauses */
} collections;

collections collections_find(const workload *load, const heap_curve *heap);
void collections_free(collections *found);
/* The collection under way in a row, or null. */
const collection *collections_at(const collections *found, size_t row);

#endif
