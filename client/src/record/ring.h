/* The ring carries records from the frame thread to the sender, and holds them until the daemon has
 * acknowledged them. A frame's markers, its change of section and its reading come just before it.
 *
 * The frame thread writes at the head, and then moves the head on. The sender moves the tail. Both
 * count words from the session's start and never wrap, so head - tail is what is in use. A record
 * that starts near the end runs on into slack, so none is split. For example, a frame of four
 * phases and a counter is 13 words, and the default 131,072 words hold 10,000 of them.
 *
 * When the ring is full, the new frame is dropped and counted. Its number is still used up, which
 * is how the batcher finds the gap. */
#ifndef FRAMEWATCH_RING_H
#define FRAMEWATCH_RING_H

#include "cpu.h"
#include "thread_probe.h"
#include "wire_limits.h"

#include <stdatomic.h>

#define UNKNOWN_VALUE UINT64_MAX

typedef enum {
    RECORD_FRAME,
    RECORD_MARKER,
    RECORD_SECTION,
    RECORD_LOADING_SECTION,
    RECORD_THREAD_TOTALS, /* as a slow frame ended */
    RECORD_THREAD_USE,    /* the same record, once the sender has left only that frame's part */
} record_kind;

enum {
    FRAME_HAS_ALLOCS = 1 << 0,
    FRAME_HAS_GC = 1 << 1,
    FRAME_HAS_EXTRAS = 1 << 2,
    FRAME_ON_CALLER_CLOCK = 1 << 3, /* start and end are the caller's nanoseconds, not ticks */
    FRAME_CLOCK_JUMPED = 1 << 4,    /* set by the sender */
};

typedef struct {
    uint8_t kind;
    uint8_t flags;
    uint8_t phase_count;
    uint8_t counter_count;
    uint16_t track_count;
    uint16_t words;
} record_head;

typedef struct {
    record_head head;
    char text[];
} note_record;

typedef struct {
    record_head head;
    double figures[THREAD_TOTALS];
} reading_record;

enum {
    HEAP_USED,
    HEAP_TOTAL,
    HEAP_LIMIT,
    HEAP_FIGURES,
};

typedef struct {
    record_head head;
    uint64_t number;
    uint64_t start;
    uint64_t end;
    uint64_t allocs;
    uint64_t heap_bytes[HEAP_FIGURES];
    uint64_t values[]; /* phases in ticks, counters as doubles, tracks in ns, then any extras */
} frame_record;

/* Figures that few games give, so that the others do not pay for them. */
enum {
    EXTRA_HUD_TICKS,
    EXTRA_BUSY, /* in ns, or in ticks with BUSY_IN_TICKS */
    EXTRA_GC_NS,
    EXTRA_GC_COUNT,
    EXTRA_GC_MARKING, /* MARKING_ bits */
    EXTRA_WORDS,
};
enum {
    MARKING_REPORTED = 1 << 0,
    MARKING_NOW = 1 << 1,
    MARKING_IN_FRAME = 1 << 2, /* at some time in the open frame */
};
#define BUSY_IN_TICKS (UINT64_C(1) << 62)

enum {
    READING_WORDS = sizeof(reading_record) / sizeof(uint64_t),
    FRAME_WORDS = sizeof(frame_record) / sizeof(uint64_t),
    /* The longest record, and one word that copying in pairs may spill. The ring has as many words
     * past its end, so that no record is split. */
    RING_SLACK_WORDS =
        FRAME_WORDS + WIRE_MAX_PHASES + WIRE_MAX_COUNTERS + WIRE_MAX_TRACKS + EXTRA_WORDS + 1,
};

typedef struct {
    uint64_t mask;         /* the ring's size in words, less 1 */
    _Atomic uint64_t head; /* the frame thread has written everything before this */
    _Atomic uint64_t tail; /* the sender has finished with everything before this */
} record_ring;

ALWAYS_INLINE bool ring_has_room(record_ring *ring, uint64_t position, uint64_t words) {
    return position + words - atomic_load_explicit(&ring->tail, memory_order_acquire) <= ring->mask;
}

#endif
