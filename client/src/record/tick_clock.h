/* The clock that frames are timed on, and its rate.
 *
 * The frame thread stores ticks: the CPU's counter where the system trusts it, and otherwise the
 * monotonic clock's nanoseconds. The sender reads both clocks each time that it looks, and divides
 * what each has gained since an earlier reading, the anchor. So 3,000,000 ticks in 1 ms is a third
 * of a nanosecond a tick.
 *
 * One clock may jump, as in a suspend. So a rate over 0.1% from the known one is believed only when
 * the next measurement agrees with it. */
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
    double unconfirmed; /* a rate far from that one, which the next measurement may confirm */
} tick_rate;

bool fwi_clock_uses_counter(void);
clock_reading fwi_clock_read(bool use_counter);

tick_rate fwi_rate_start(bool use_counter);
/* The rate is known from the first reading that comes a millisecond or more after the start. */
void fwi_rate_update(tick_rate *rate, clock_reading now);

#endif
