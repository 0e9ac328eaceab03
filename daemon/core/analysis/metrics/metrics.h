/* The one set of named metrics, such as `p99_ms` and `phase.render.p99_ms`. docs/metrics.md defines
 * them. A new metric is a row in one of the tables in metrics.c. */
#ifndef FRAMEWATCH_METRICS_H
#define FRAMEWATCH_METRICS_H

#include "causes.h"
#include "fault.h"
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

/* The metrics that one pass over the frames gives. */
metrics metrics_measure(const summary *total, double budget_us);
/* The same from frames in memory. With `studied` it adds collections, leaks and causes. */
metrics metrics_of_frames(const frames *set, double budget_us, bool studied);
void metrics_free(metrics *measured);

/* Null if there is no such metric. One that these frames cannot give has an unknown value. */
const metric *metrics_find(const metrics *measured, const char *name);
/* Unknown if there is no such metric. */
value metrics_value(const metrics *measured, const char *name);
/* The same for a series, with `figure` such as "p99_ms". */
value metrics_series_value(const metrics *measured, series_type type, const char *name,
                           const char *figure);

/* What a name means, whatever the frames. */
typedef struct {
    unit unit;
    bool needs_study;
    /* For a metric that is a word or a flag: the words that it can be, and null past the last. */
    const char *(*word)(int index);
} metric_traits;

/* Fails with the nearest name if no game could have such a metric. */
bool metric_traits_of(const char *name, metric_traits *traits, fault *error);
/* Such as "phase.render.p99_ms". The caller frees it. */
char *series_metric_name(series_type type, const char *name, const char *figure);

/* From the mean frame time, and 0 for no frames. */
double frames_per_second(const distribution *frame_us);

#endif
