#include "contender.h"

#include <stdlib.h>

enum {
    CACHE_LINE_BYTES = 64,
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

static inline uint64_t read_counter(void) {
#if FW_HAS_INLINE
    return fw_inline_ticks();
#else
    return fw_now_ns();
#endif
}

static inline uint64_t time_phase(void) {
    uint64_t start = read_counter();
    return read_counter() - start;
}

static double play(void *state, uint32_t frames) {
    floor_ring *ring = state;
    int64_t start_ns = stopwatch_start();
    for (uint32_t i = 0; i < frames; i++) {
        volatile uint64_t *record = ring->records[ring->frame++ % RING_RECORDS];
        record[0] = read_counter();
        record[1] = time_phase();
        record[2] = time_phase();
        record[3] = time_phase();
        record[4] = time_phase();
        frame_values values = values_of(i);
        record[5] = (uint64_t)(int64_t)values.draw_calls;
        record[6] = values.allocs;
        record[7] = values.heap_bytes;
    }
    return stopwatch_ns(start_ns);
}

static double play_nothing(void *state, uint32_t frames) {
    (void)state, (void)frames;
    return stopwatch_ns(stopwatch_start());
}

static bool settle(void *state) {
    return state != NULL;
}

const contender floor_contender = {open_floor, play, NULL, settle, free};
const contender empty_contender = {open_floor, play_nothing, NULL, settle, free};
