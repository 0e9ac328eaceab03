/* A session's hang: a last frame that had been open too long when the game was last heard from.
 * A session has at most one. If the frame ends after all, it is an ordinary long frame. */
#ifndef FRAMEWATCH_HANG_H
#define FRAMEWATCH_HANG_H

#include "text.h"
#include "thread_state.h"
#include "wire.h"

enum {
    PHASE_NAME_ROOM = 4 * WIRE_MAX_NAME_BYTES + 1, /* each byte may need an escape */
};

/* A zeroed one is no hang. */
typedef struct {
    int64_t length_us;           /* as the game last gave it, so the true length is at least this */
    int64_t frame;               /* the number after the session's finished frames */
    char phase[PHASE_NAME_ROOM]; /* empty if none was open */
    bool loading;
    wire_thread_use thread;
} session_hang;

/* How the frame thread spent most of the hang. */
thread_state hang_state_of(const session_hang *hang, double budget_us);
/* The part of the measured span in which the thread neither ran nor waited for a CPU. */
double hang_blocked_us(const session_hang *hang);
/* Such as "hung in 'physics' for at least 3.2 s". */
phrase hang_phrase(const session_hang *hang);

#endif
