/* The two clocks. Code that makes decisions takes the time as an argument instead. */
#ifndef FRAMEWATCH_OS_CLOCK_H
#define FRAMEWATCH_OS_CLOCK_H

#include <stdint.h>

int64_t monotonic_us(void);
int64_t unix_us(void);

/* Longer than any duration that can be typed, and safe to add to the clock. */
#define NO_TIMEOUT_US (INT64_MAX / 2)

#endif
