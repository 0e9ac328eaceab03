/* Graphs made of characters, for plain output and for `top` alike. A column is the highest of the
 * values that it stands for, so no spike is hidden, and nothing is told by colour alone. */
#ifndef FRAMEWATCH_CHART_H
#define FRAMEWATCH_CHART_H

#include "graph.h"

typedef enum {
    TONE_PLAIN,
    TONE_FAINT,
    TONE_STRONG,
    TONE_GOOD,
    TONE_WARNING,
    TONE_BAD,
} tone;

/* Where a chart goes. `write` gets printable text, or "\n" alone at the end of a line. */
typedef struct pen pen;
struct pen {
    void (*write)(pen *self, tone shade, const char *text);
    bool unicode;
};

enum {
    CHART_AXIS_LINES = 2,
};

/* `height` lines of columns, then the axis and its labels, all within `width`. */
void chart_graph(pen *out, const graph *shown, int width, int height);
/* A line for each bin. */
void chart_histogram(pen *out, const frame_bins *shown, int width);
/* Part of one line, exactly `width` wide. */
void chart_sparkline(pen *out, const graph *shown, int width);
/* The same. Any share above zero shows. */
void chart_bar(pen *out, tone shade, double share, int width);

#endif
