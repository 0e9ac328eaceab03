/* The one set of named metrics, such as `p99_ms` and `phase.render.p99_ms`. docs/metrics.md defines
 * them. A new metric is a row in one of the tables in metrics.c. */
#ifndef FRAMEWATCH_METRICS_H
#define FRAMEWATCH_METRICS_H

#include "pacing.h"
#include "summary.h"
#include "value.h"

typedef struct {
    char *name;
    value value;
} metric;

typedef struct {
    metric *items;
    size_t count;
    pacing pacing;
} metrics;

metrics metrics_measure(const summary *total, double budget_us);
void metrics_free(metrics *measured);

/* Null if there is no such metric. One that these frames cannot give has an unknown value. */
const metric *metrics_find(const metrics *measured, const char *name);
/* Unknown if there is no such metric. */
value metrics_value(const metrics *measured, const char *name);
/* The same for a series, with `figure` such as "p99_ms". */
value metrics_series_value(const metrics *measured, series_type type, const char *name,
                           const char *figure);

/* From the mean frame time, and 0 for no frames. */
double frames_per_second(const distribution *frame_us);

#endif
