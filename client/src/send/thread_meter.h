/* Works out what the frame thread did in each slow frame.
 *
 * The system gives running totals. The frame thread reads them as a slow frame ends, but it could
 * not know to read them as the frame began. So the sender reads them too, each time that it looks.
 * The last reading before the frame is its baseline, and the frames between the two are its
 * lead-in. Their usual cost, which the sender learns from stretches with no slow frame, is taken
 * off.
 *
 * For example, the CPU time rose by 71 ms since the baseline. The lead-in is 5.5 frames, and a
 * frame usually takes 4 ms. So the slow frame took 49.
 *
 * The error is how far the lead-in was from usual. It is nil where one slow frame follows another.
 * To keep it small, the sender reads more often for a while after a slow frame. A pause, a dropped
 * frame or a change of thread loses the baseline, and a slow frame before the next has no figures.
 */
#ifndef FRAMEWATCH_THREAD_METER_H
#define FRAMEWATCH_THREAD_METER_H

#include "record.h"

/* What the totals were at a moment, or what they gained in a span. */
typedef struct {
    double figures[THREAD_TOTALS];
    double frames;
    double us;
} thread_span;

typedef struct {
    uint64_t position; /* in the ring: the records before this are settled */
    uint64_t last_end; /* of the last frame among them */

    bool has_baseline;
    thread_span baseline; /* its frames and time are those since */
    thread_span usual;    /* sums over recent stretches with no slow frame */

    /* The sender's latest reading. It becomes the baseline if its frame ends on time. */
    uint64_t latest_ticks; /* 0 if there is none */
    thread_totals latest;

    uint64_t slow_ticks;
    uint64_t hurry_until_ns;
} thread_meter;

/* Turns the totals in the ring, up to `head`, into the figures of their own frames. Says whether a
 * slow frame had a lead-in. */
bool fwi_meter_settle(thread_meter *meter, record_region *region, uint64_t head);

/* What the sender saw when it looked. */
typedef struct {
    const char *root; /* for the probe */
    uint64_t now_ns;
    uint64_t head;
    double target_fps;
    bool measuring; /* a frame is open, on the real clock */
    bool woken;     /* the client was opened or resumed, or its first frame began, just now */
} meter_moment;

/* Settles the ring, takes a reading into `latest`, and tells the frame thread which frames are
 * slow. Returns the longest that the sender should wait before it looks again. */
uint64_t fwi_meter_look(thread_meter *meter, record_region *region, const meter_moment *moment);
/* For when the sender ends. */
void fwi_meter_close(record_region *region);

#endif
