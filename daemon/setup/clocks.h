/* The daemon's two clocks. The layers below take the time as an argument. */
#ifndef FRAMEWATCH_CLOCKS_H
#define FRAMEWATCH_CLOCKS_H

#include <stdint.h>
#include <uv.h>

static inline int64_t monotonic_us(void) {
    return (int64_t)(uv_hrtime() / 1000);
}

static inline int64_t unix_us(void) {
    uv_timeval64_t now = {0};
    uv_gettimeofday(&now);
    return now.tv_sec * 1000000 + now.tv_usec;
}

#endif
