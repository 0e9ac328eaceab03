/* What a concurrent collector's marking cost each frame, where the runtime says when it marks. */
#ifndef FRAMEWATCH_MARKING_H
#define FRAMEWATCH_MARKING_H

#include "workload.h"

typedef struct {
    const frame_part *part; /* that slowed most; null where marking does not explain the frame */
    double excess_us;
} marking_cost;

/* One for each row, which the caller frees. Null if marking is not reported. `pause_us` is the
 * collector's pause in each row. */
marking_cost *marking_estimate(const workload *load, const double *pause_us);

/* The median of a series over the frames of play with no marking. */
double marking_usual_without(const workload *load, const double *values);

#endif
