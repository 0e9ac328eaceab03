/* Turns a run of readings into one firing and one resolution. Time comes in as an argument. */
#ifndef FRAMEWATCH_ALARM_H
#define FRAMEWATCH_ALARM_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    READING_UNKNOWN, /* counts towards neither firing nor resolving */
    READING_BAD,
    READING_NEAR, /* fine, but only just */
    READING_CLEAR,
} alarm_reading;

enum {
    /* It resolves once readings have been clear for this long, or for its own hold if longer... */
    ALARM_CLEAR_US = 5 * 1000000,
    /* ...or fine, however narrowly, for this long. */
    ALARM_FINE_US = 120 * 1000000,
};

/* A zeroed one is quiet. */
typedef struct {
    bool is_firing;
    alarm_reading last;
    int64_t same_since_us;
    int64_t fine_since_us;
} alarm_state;

/* It fires once readings have been bad for `hold_us`. Returns whether `is_firing` changed. */
bool alarm_feed(alarm_state *self, alarm_reading reading, int64_t hold_us, int64_t now_us);

#endif
