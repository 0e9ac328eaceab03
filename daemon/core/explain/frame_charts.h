/* The graph and the histogram of frame times, from frames that come a block at a time. */
#ifndef FRAMEWATCH_FRAME_CHARTS_H
#define FRAMEWATCH_FRAME_CHARTS_H

#include "frames.h"
#include "pacing.h"
#include "report.h"

enum {
    /* Several to a column of text, even just after they were halved. */
    PEAK_COUNT = 1024,
};

/* The longest frame of each run of frames. Runs double as frames come. A zeroed one is empty. */
typedef struct {
    double ms[PEAK_COUNT];
    int doublings;
    size_t frames;
    int64_t begin_us, end_us;
} frame_peaks;

void frame_peaks_add(frame_peaks *self, const frames *block);

/* Each leaves out what is too short to have a shape. */
void show_frame_graph(const frame_peaks *peaks, const pacing *judged, report *out);
void show_frame_histogram(const distribution *frame_us, const pacing *judged, report *out);

#endif
