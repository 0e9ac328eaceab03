/* How well a steady rise explains some readings of the heap's floor, against shapes that stop. */
#ifndef FRAMEWATCH_FLOOR_FIT_H
#define FRAMEWATCH_FLOOR_FIT_H

#include <stdbool.h>
#include <stddef.h>

enum {
    /* A line through fewer always fits. */
    FIT_LEAST_POINTS = 3,
    FIT_MOST_POINTS = 33,
    LIFETIME_COUNT = 11,
};

/* How long a game's short-lived objects may live. Each is about 1.4 times the one before. */
extern const size_t LIFETIME_FRAMES[LIFETIME_COUNT];

typedef struct {
    double at; /* from 0 at the start of the run to 1 at its end */
    double bytes;
    double recent[LIFETIME_COUNT]; /* what was allocated within each lifetime before, in any unit */
} floor_point;

typedef struct {
    floor_point items[FIT_MOST_POINTS]; /* in order */
    size_t count;
} floor_points;

/* A lead is by how much the rise fits better than its best rival, in units of the variance of a
 * point. It is negative where the rival fits better. */
typedef struct {
    double slope_bytes;  /* the rise over the length of the run */
    double end_bytes;    /* at its end, with few short-lived objects */
    double slope_errors; /* the slope over its standard error */
    double warm_up_lead; /* over a rise that stops in the first half */
    double stop_lead;    /* over one that stops later, is one step, or is given back */
    double strict_lead;  /* over all of those, with no allowance for chance in the variance */
    double doubt_bytes;  /* ranks sets of points: the least says most about the trend */
} floor_fit;

/* With `may_start_late`, the rise may also begin part of the way through. */
floor_fit floor_fit_of(const floor_points *points, bool may_start_late);

#endif
