/* What the frame thread has done during a frame that stays open, so that the daemon can tell a
 * deadlock from an endless loop. Only the sender's thread does any work for it. */
#ifndef FRAMEWATCH_OPEN_FRAME_USE_H
#define FRAMEWATCH_OPEN_FRAME_USE_H

#include "thread_probe.h"
#include "wire.h"

/* A zeroed one has measured nothing. Zero it again whenever a frame ends. */
typedef struct {
    wire_thread_use use; /* from the first reading to the last */
    bool has_begun;
    uint64_t first_ns, last_ns;
    thread_totals first, last;
    uint64_t waiting_ns; /* for a CPU, in a wait that the system has not counted yet */
} open_frame_use;

void fwi_open_frame_add(open_frame_use *self, thread_totals reading, uint64_t now_ns);

#endif
