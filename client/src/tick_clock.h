/* The clock that frames are timed on, in ticks, and its rate against the monotonic clock. */
#ifndef FRAMEWATCH_TICK_CLOCK_H
#define FRAMEWATCH_TICK_CLOCK_H

#include "cpu.h"

ALWAYS_INLINE uint64_t ticks_now(bool use_counter) {
    return RARELY(!use_counter) ? fwi_monotonic_ns() : cpu_counter();
}

/* Both clocks at one moment. */
typedef struct {
    uint64_t ticks;
    uint64_t ns;
} clock_reading;

typedef struct {
    clock_reading anchor;
    double ns_per_tick; /* 0 until it is known */
    double doubted;     /* a rate far from that one, which the next measurement may confirm */
} tick_rate;

bool fwi_clock_uses_counter(void);
clock_reading fwi_clock_read(bool use_counter);

tick_rate fwi_rate_start(bool use_counter);
/* The rate is known from the first reading that comes a millisecond or more after the start. */
void fwi_rate_update(tick_rate *rate, clock_reading now);

#endif
