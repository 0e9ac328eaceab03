/* How a game allocates, and what its collections free and cost. */
#ifndef FRAMEWATCH_MEMORY_USE_H
#define FRAMEWATCH_MEMORY_USE_H

#include "causes.h"

/* A figure that cannot be known is NaN. */
typedef struct {
    double period_us;   /* the mean time between collections */
    double freed_bytes; /* by the median collection */
    double pause_us;    /* of the median collection */
    double longest_pause_us;
    double total_pause_us;
    double
        overlong_pause_us; /* the longest measured pause, if the heap is too small to explain it */
    double allocated_bytes_per_s;
    double usual_allocs;
    double peak_allocs;
    double quiet_allocs; /* these two are known where most allocation comes in bursts */
    double burst_allocs;
} memory_use;

memory_use memory_use_measure(const causes *study);
/* The collector's time from the collection before this one to the end of this one, or NaN. */
double collection_pause_us(const causes *study, size_t index);

#endif
