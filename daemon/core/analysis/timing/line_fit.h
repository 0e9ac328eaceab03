/* The least-squares line through points that come one at a time. */
#ifndef FRAMEWATCH_LINE_FIT_H
#define FRAMEWATCH_LINE_FIT_H

#include <math.h>

/* A zeroed one is empty. */
typedef struct {
    double count;
    double mean_x, mean_y;
    double x_squares, y_squares, products; /* about the means */
} line_fit;

/* Skips a point that is not known. */
static inline void line_fit_add(line_fit *self, double x, double y) {
    if (isnan(x) || isnan(y)) {
        return;
    }
    double x_off = x - self->mean_x, y_off = y - self->mean_y;
    self->count++;
    self->mean_x += x_off / self->count;
    self->mean_y += y_off / self->count;
    self->x_squares += x_off * (x - self->mean_x);
    self->y_squares += y_off * (y - self->mean_y);
    self->products += x_off * (y - self->mean_y);
}

/* These two are NaN where the points do not vary. */
static inline double line_fit_slope(const line_fit *self) {
    return self->products / self->x_squares;
}

static inline double line_fit_correlation(const line_fit *self) {
    return self->products / sqrt(self->x_squares * self->y_squares);
}

#endif
