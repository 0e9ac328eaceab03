#include "contender.h"

#include "cpu.h"

#include <stdlib.h>

enum {
    RECORD_WORDS = 8,
    RING_RECORDS = 16384, /* 1 MiB, like the client's */
};

typedef struct {
    _Alignas(CACHE_LINE_BYTES) volatile uint64_t records[RING_RECORDS][RECORD_WORDS];
    uint64_t frame;
} floor_ring;

static void *open_floor(const char *url) {
    (void)url;
    floor_ring *ring = aligned_alloc(CACHE_LINE_BYTES, sizeof *ring);
    if (!ring) {
        abort();
    }
    for (size_t i = 0; i < RING_RECORDS; i++) {
        ring->records[i][0] = 0;
    }
    ring->frame = 0;
    return ring;
}

ALWAYS_INLINE uint64_t read_counter(void) {
    return CPU_HAS_COUNTER ? cpu_counter() : fw_now_ns();
}

ALWAYS_INLINE uint64_t time_phase(void) {
    uint64_t start = read_counter();
    return read_counter() - start;
}

static void play(void *state, uint32_t frames) {
    floor_ring *ring = state;
    for (uint32_t i = 0; i < frames; i++) {
        volatile uint64_t *record = ring->records[ring->frame++ % RING_RECORDS];
        record[0] = read_counter();
        record[1] = time_phase();
        record[2] = time_phase();
        record[3] = time_phase();
        record[4] = time_phase();
        record[5] = i;
        record[6] = i;
        record[7] = i;
    }
}

static bool settle(void *state) {
    return state != NULL;
}

const contender floor_contender = {open_floor, play, settle, free};
