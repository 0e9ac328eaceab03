#include "os_clock.h"

#include <uv.h>

int64_t monotonic_us(void) {
    return (int64_t)(uv_hrtime() / 1000);
}

int64_t unix_us(void) {
    uv_timeval64_t now = {0};
    uv_gettimeofday(&now);
    return now.tv_sec * 1000000 + now.tv_usec;
}
