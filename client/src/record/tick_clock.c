#include "tick_clock.h"

#include <stdlib.h>
#include <string.h>

/* A reading is good to about 50 ns, so the shortest baseline gives a rate within 0.01%. */
#define SHORTEST_BASELINE_NS NS_PER_MS
/* The baseline starts again after this long, to follow the corrections that NTP makes. */
#define LONGEST_BASELINE_NS (4 * NS_PER_S)
/* Twice what NTP may slew. More is a jump of one clock, as in a suspend, unless it repeats. */
#define RATE_TOLERANCE 0.001

/* An interrupt may part the two clocks in one try, but hardly in all of them. */
enum {
    READING_TRIES = 4,
};

bool fwi_clock_uses_counter(void) {
    const char *choice = getenv("FRAMEWATCH_CLOCK");
    return CPU_HAS_COUNTER && !(choice && strcmp(choice, "system") == 0) &&
           fwi_counter_is_trusted();
}

clock_reading fwi_clock_read(bool use_counter) {
    if (!use_counter) {
        uint64_t now = fwi_monotonic_ns();
        return (clock_reading){now, now};
    }
    clock_reading best = {0};
    uint64_t narrowest = UINT64_MAX;
    for (int i = 0; i < READING_TRIES; i++) {
        uint64_t before = cpu_counter();
        uint64_t ns = fwi_monotonic_ns();
        uint64_t width = cpu_counter() - before;
        if (width <= narrowest) {
            narrowest = width;
            best = (clock_reading){before + width / 2, ns};
        }
    }
    return best;
}

tick_rate fwi_rate_start(bool use_counter) {
    return (tick_rate){.anchor = fwi_clock_read(use_counter), .ns_per_tick = use_counter ? 0 : 1};
}

static bool agrees(double measured, double known) {
    return measured > known * (1 - RATE_TOLERANCE) && measured < known * (1 + RATE_TOLERANCE);
}

void fwi_rate_update(tick_rate *rate, clock_reading now) {
    if (now.ticks <= rate->anchor.ticks || now.ns < rate->anchor.ns) {
        rate->anchor = now;
        return;
    }
    uint64_t baseline_ns = now.ns - rate->anchor.ns;
    if (baseline_ns < SHORTEST_BASELINE_NS) {
        return;
    }
    double measured = (double)baseline_ns / (double)(now.ticks - rate->anchor.ticks);
    bool believed = rate->ns_per_tick == 0 || agrees(measured, rate->ns_per_tick) ||
                    agrees(measured, rate->unconfirmed);
    rate->unconfirmed = believed ? 0 : measured;
    if (believed) {
        rate->ns_per_tick = measured;
    }
    if (!believed || baseline_ns >= LONGEST_BASELINE_NS) {
        rate->anchor = now;
    }
}
