/* What the game records in each known frame. Some values pass 32 bits, to show a narrow type. */
#ifndef FRAMEWATCH_SCRIPT_H
#define FRAMEWATCH_SCRIPT_H

#include <stdint.h>

enum {
    ACT_FRAMES = 1500,
    ACTS = 2, /* the daemon is down for the second */
};

#define SCRIPT_ORIGIN_NS UINT64_C(5000000000000)
#define SCRIPT_MARKER "d\xc3\xa9j\xc3\xa0 vu"

typedef struct {
    uint64_t frame_us;
    uint64_t gpu_us;
    uint64_t allocs;
    uint64_t heap_bytes;
    double depth;
} scripted_frame;

static inline scripted_frame script_frame(uint64_t number) {
    return (scripted_frame){.frame_us = number == 7 ? 5000000 : 4000 + number * 6151 % 30011,
                            .gpu_us = 100 + number * 13 % 9001,
                            .allocs = number % 97,
                            .heap_bytes = (UINT64_C(5) << 30) + number * 4099,
                            .depth = (double)number / 8 - 100};
}

#endif
