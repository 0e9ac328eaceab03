/* The end of a --timeout, on the monotonic clock. */
#ifndef FRAMEWATCH_DEADLINE_H
#define FRAMEWATCH_DEADLINE_H

#include <stdint.h>
#include <time.h>

/* Longer than any duration that can be typed, and safe to add to the clock. */
#define NO_TIMEOUT_US (INT64_MAX / 2)

static inline int64_t deadline_after(int64_t timeout_us) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000 + timeout_us;
}

static inline int64_t deadline_left_us(int64_t deadline) {
    return deadline - deadline_after(0);
}

#endif
