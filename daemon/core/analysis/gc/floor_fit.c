/* Fits the floor by least squares, as
 *
 *     bytes = base + slope * shape(at) + share * recent[lifetime]
 *
 * The last term is the short-lived objects that a collection finds alive. A game that keeps 20 MB,
 * and whose particles live for 30 frames, reads 20 MB in a lull and 35 MB just after an explosion.
 * That scatter would hide a leak of 15 MB, but it follows the allocations, so it can be taken out.
 *
 *   1. Fit a steady rise, with each lifetime and with none. Keep one only if it clearly helps.
 *   2. Fit each rival in the same way: a rise that stops, one step, and a rise that is given back.
 *   3. Measure the slope and the leads against what the steady rise leaves unexplained.
 *
 * A few points can fall on any shape by chance, so their variance is never taken to be near zero.
 * Even so, a fit of five or six is the weakest evidence that this gives. */
#include "floor_fit.h"

#include <assert.h>
#include <math.h>

const size_t LIFETIME_FRAMES[LIFETIME_COUNT] = {8, 11, 16, 23, 32, 45, 64, 90, 128, 181, 256};

enum {
    NO_LIFETIME = -1,
    /* With fewer points, some lifetime fits them by chance. */
    LIFETIME_LEAST_POINTS = 5,
    /* A rise is tried with its stop at each tenth of the run. Any later, and it is still rising. */
    LAST_WARM_UP_TENTH = 5,
    LAST_STOP_TENTH = 8,
};
/* The choice of a lifetime and its share use up about this many of the points. */
static const double LIFETIME_POINTS = 1.5;
/* Short-lived objects, or a late start, must leave at most this share of the squared error. */
static const double LIFETIME_ERROR_SHARE = 0.85;
static const double LATE_ERROR_SHARE = 0.5;
static const double LATE_START = 0.5;
/* The variance counts one more point, off by this share of the heap. Fragmentation does as much. */
static const double CHANCE_ERROR_SHARE = 0.05;
/* A small error from few spare points is partly luck, so it is raised by this many over them. */
static const double LUCKY_POINTS = 2;

/* Level until `from`, rising until `to`, and then level, or back where it began. */
typedef struct {
    double from;
    double to; /* a step, if it equals `from` */
    bool given_back;
} shape;

static double height_of(shape form, double at) {
    if (at >= form.to && form.given_back) {
        return 0;
    }
    return form.from == form.to ? at >= form.to : fmin(fmax(at, form.from), form.to) - form.from;
}

typedef struct {
    double error; /* the sum of squares */
    double slope_bytes;
    double end_bytes;
    double leverage; /* the variance of a point over that of the slope */
} line;

static line fit_with(const floor_points *points, shape form, int lifetime) {
    /* Means, and sums of products about them, of the height, the recent allocations and the bytes.
     */
    enum {
        HEIGHT,
        RECENT,
        BYTES,
        TERMS
    };
    double mean[TERMS] = {0};
    double sum[TERMS][TERMS] = {{0}};
    double least_recent = INFINITY;
    for (size_t i = 0; i < points->count; i++) {
        const floor_point *point = &points->items[i];
        double recent = lifetime == NO_LIFETIME ? 0 : point->recent[lifetime];
        double off[TERMS] = {height_of(form, point->at) - mean[HEIGHT], recent - mean[RECENT],
                             point->bytes - mean[BYTES]};
        for (size_t one = 0; one < TERMS; one++) {
            mean[one] += off[one] / (double)(i + 1);
            for (size_t other = one; other < TERMS; other++) {
                sum[one][other] += off[one] * off[other] * (double)i / (double)(i + 1);
            }
        }
        least_recent = fmin(least_recent, recent);
    }

    /* Objects cannot take up less than no room, so a negative share is left out. */
    bool has_share = sum[RECENT][RECENT] > 0 && sum[HEIGHT][HEIGHT] * sum[RECENT][BYTES] >=
                                                    sum[HEIGHT][RECENT] * sum[HEIGHT][BYTES];
    double per_recent = has_share ? 1 / sum[RECENT][RECENT] : 0;
    double leverage = sum[HEIGHT][HEIGHT] - pow(sum[HEIGHT][RECENT], 2) * per_recent;
    double product = sum[HEIGHT][BYTES] - sum[HEIGHT][RECENT] * sum[RECENT][BYTES] * per_recent;
    double squares = sum[BYTES][BYTES] - pow(sum[RECENT][BYTES], 2) * per_recent;
    double slope = leverage > 1e-9 ? product / leverage : 0;
    double share = (sum[RECENT][BYTES] - slope * sum[HEIGHT][RECENT]) * per_recent;
    return (line){
        .error = fmax(0, squares - slope * product),
        .slope_bytes = slope,
        .end_bytes = mean[BYTES] + slope * (height_of(form, 1) - mean[HEIGHT]) +
                     share * (least_recent - mean[RECENT]),
        .leverage = fmax(0, leverage),
    };
}

static line fit(const floor_points *points, shape form, bool with_lifetimes) {
    line best = fit_with(points, form, NO_LIFETIME);
    for (int lifetime = 0; with_lifetimes && lifetime < LIFETIME_COUNT; lifetime++) {
        line each = fit_with(points, form, lifetime);
        best = each.error < best.error ? each : best;
    }
    return best;
}

floor_fit floor_fit_of(const floor_points *points, bool may_start_late) {
    assert(points->count >= FIT_LEAST_POINTS && points->count <= FIT_MOST_POINTS);
    const shape steady = {.to = 1};
    bool lifetimes =
        points->count >= LIFETIME_LEAST_POINTS &&
        fit(points, steady, true).error < LIFETIME_ERROR_SHARE * fit(points, steady, false).error;
    line rise = fit(points, steady, lifetimes);
    if (may_start_late) {
        line late = fit(points, (shape){.from = LATE_START, .to = 1}, lifetimes);
        rise = late.error < LATE_ERROR_SHARE * rise.error ? late : rise;
    }

    double warm_up_error = INFINITY;
    double stop_error = INFINITY;
    for (int tenth = 1; tenth <= LAST_STOP_TENTH; tenth++) {
        double *least = tenth <= LAST_WARM_UP_TENTH ? &warm_up_error : &stop_error;
        *least = fmin(*least, fit(points, (shape){.to = tenth / 10.0}, lifetimes).error);
    }
    double mean_bytes = points->items[0].bytes / (double)points->count;
    for (size_t i = 1; i < points->count; i++) {
        double at = points->items[i].at;
        assert(at >= points->items[i - 1].at);
        line step = fit(points, (shape){.from = at, .to = at}, lifetimes);
        line given_back = fit(points, (shape){.to = at, .given_back = true}, lifetimes);
        stop_error = fmin(stop_error, step.error);
        stop_error = fmin(stop_error, given_back.slope_bytes > 0 ? given_back.error : INFINITY);
        mean_bytes += points->items[i].bytes / (double)points->count;
    }

    double spare = (double)points->count - 2 - (lifetimes ? LIFETIME_POINTS : 0);
    double chance_error = pow(CHANCE_ERROR_SHARE * mean_bytes, 2);
    /* At least a square byte, for points that are all zero or exactly in line. */
    double variance = fmax(1, (rise.error + chance_error) / (spare + 1));
    double rival_error = fmin(warm_up_error, stop_error);
    double least_variance = (fmin(rise.error, rival_error) + chance_error) / (spare + 1);
    return (floor_fit){
        .slope_bytes = rise.slope_bytes,
        .end_bytes = rise.end_bytes,
        .slope_errors = rise.slope_bytes * sqrt(rise.leverage / variance),
        .warm_up_lead = (warm_up_error - rise.error) / variance,
        .stop_lead = (stop_error - rise.error) / variance,
        .strict_lead = (rival_error - rise.error) / fmax(1, rise.error / spare),
        /* Half way between the error of one point and that of the slope. */
        .doubt_bytes = (1 + LUCKY_POINTS / spare) * sqrt(least_variance / sqrt(rise.leverage)),
    };
}
