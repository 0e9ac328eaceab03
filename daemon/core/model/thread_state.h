/* How the frame thread lost its time, in a slow frame or in a hang. */
#ifndef FRAMEWATCH_THREAD_STATE_H
#define FRAMEWATCH_THREAD_STATE_H

typedef enum {
    THREAD_UNKNOWN,
    THREAD_RUNNING,
    THREAD_BLOCKED,
    THREAD_PAGING,
    THREAD_STARVED,
    THREAD_STATE_COUNT,
} thread_state;

/* A page read from a hard disk takes up to about this long. */
#define SLOWEST_MAJOR_FAULT_US 20000.0
/* One that needs no disk takes a microsecond or so, and up to this in a virtual machine. */
#define SLOWEST_MINOR_FAULT_US 25.0

/* "running" and so on; null for THREAD_UNKNOWN. */
static inline const char *thread_state_name(thread_state state) {
    static const char *const NAMES[] = {[THREAD_RUNNING] = "running",
                                        [THREAD_BLOCKED] = "blocked",
                                        [THREAD_PAGING] = "paging",
                                        [THREAD_STARVED] = "starved"};
    return NAMES[state];
}

#endif
