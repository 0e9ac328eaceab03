/* Turns the ring's records into batches. Building one changes nothing, so the same frames can be
 * sent any number of times, until the sender moves its cursor past them. */
#ifndef FRAMEWATCH_BATCHER_H
#define FRAMEWATCH_BATCHER_H

#include "client.h"
#include "host_samples.h"

/* A place in the ring, and what is known of the session up to there. */
typedef struct {
    uint64_t position;
    uint64_t next_frame;
    uint64_t dropped;
    uint64_t jumped_frames; /* those of the dropped that a jump of the clock spoiled */
    uint64_t jumped_markers;
    frame_section section;
    bool timed;           /* the rest is known */
    bool on_caller_clock; /* which clock `stamp` is on */
    uint64_t stamp;       /* the end of the last frame */
    uint64_t time_ns;     /* the same moment, since the session's start */
} batch_cursor;

/* How far the frame thread had come when the sender last looked. */
typedef struct {
    uint64_t head;
    uint64_t finished_frames;
    double ns_per_tick;
    host_samples *samples;
} ring_view;

/* With these, and with every name and tag, a batch stays under the protocol's size. */
enum {
    BATCH_VALUES = 16384,
    BATCH_NOTES = MAX_FRAME_MARKERS,
};

typedef struct {
    wire_batch wire; /* borrows from the ring, the cursor and the arrays below */
    batch_cursor end;
    bool backlog;  /* more is ready to send */
    bool complete; /* it leaves out no finished frame */

    wire_column columns[WIRE_PHASE + MAX_NAMES];
    wire_marker markers[BATCH_NOTES];
    wire_section sections[BATCH_NOTES];
    double values[BATCH_VALUES];
} built_batch;

/* Flags each frame between two positions that ran backwards, or is far longer than
 * `longest_real_ns`, the most time that can have passed in it. Says whether there was one. */
bool fwi_flag_clock_jumps(record_ring *ring, uint64_t from, ring_view view,
                          uint64_t longest_real_ns);

/* Fills in the frames, markers, sections and position. With `wait_for_tracks` it leaves out the
 * frames whose tracks may still come. */
void fwi_batch_build(fw_client *fw, const batch_cursor *start, ring_view view, bool wait_for_tracks,
                     built_batch *batch);

#endif
