/* The open frame: everything that the calls made in a frame write to. It is laid out so that a
 * frame touches few cache lines, and so that other threads write to none of the frame thread's. */
#ifndef FRAMEWATCH_RECORDER_H
#define FRAMEWATCH_RECORDER_H

#include "ring.h"

#include <stdalign.h>

/* For a value that publishes no other memory. */
#define PEEK(object) atomic_load_explicit(&(object), memory_order_relaxed)
#define POKE(object, value) atomic_store_explicit(&(object), value, memory_order_relaxed)
/* The public header is C99 too, so it cannot declare its fields atomic. */
#define SHARED_64(field) (*as_atomic_64(&(field)))
#define SHARED_32(field) (*(_Atomic uint32_t *)&(field))

/* With a cast in place, clang for 32-bit x86 takes the field to be misaligned and calls libatomic.
 */
ALWAYS_INLINE _Atomic uint64_t *as_atomic_64(uint64_t *field) {
    return (_Atomic uint64_t *)field;
}

/* The low bits of `state` are the FRAME_HAS_ flags of every record from here on. */
enum {
    STATE_RECORD_FLAGS = FRAME_HAS_ALLOCS | FRAME_HAS_GC | FRAME_HAS_EXTRAS,
    STATE_NO_OPEN_FRAME = 1 << 3, /* before the first fw_frame, and from a pause to the next one */
    STATE_PAUSED = 1 << 4,
    STATE_NEW_MARKERS = 1 << 5,
    STATE_NEW_SECTION = 1 << 6,
    STATE_HAS_TRACKS = 1 << 7,
    STATE_CALLER_CLOCK = 1 << 8, /* fw_frame_at opened this frame */
    STATE_LOADING = 1 << 9,
    STATE_NAME_ADDED = 1 << 10, /* a count, so that each new name changes the state */
};

#define NEVER_SLOW UINT64_MAX

/* An id is its kind, then its slot, which counts from 1. */
typedef enum {
    KIND_PHASE,
    KIND_TRACK,
    KIND_COUNTER,
    KIND_COUNT,
} name_kind;

enum {
    ID_SLOT_BITS = 8,
    NO_PHASE = 0,
    HUD_PHASE = WIRE_MAX_PHASES + 1,
    MAX_PHASE_DEPTH = 32,
};

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the parts keep to their own lines */
typedef struct {
    /* The header's inline calls reach this part. The low byte of open_phase is the innermost phase,
     * and FW_NO_OPEN_PHASE is added whenever those calls must not end it. */
    alignas(CACHE_LINE_BYTES) fw_open_frame open;

    /* What fw_frame needs. */
    alignas(CACHE_LINE_BYTES) _Atomic uint32_t state;
    uint32_t plain_state; /* while the state is this, a record is plain_head and little else */
    record_head plain_head;
    _Atomic uint64_t start_ticks;
    _Atomic uint64_t number;
    uint64_t recorded_allocs;
    record_ring ring;
    _Atomic uint64_t slow_ticks; /* a longer frame gets a reading; the sender sets it */
    _Atomic uint64_t dropped;

    /* The rest of the frame thread's. */
    bool use_counter;
    bool is_sampled;       /* its stack is */
    _Atomic uint8_t depth; /* how many phases lie around the innermost */
    uint8_t outer_phases[MAX_PHASE_DEPTH - 1];
    _Atomic uint8_t name_counts[KIND_COUNT];
    uint64_t caller_start_ns;
    uint64_t busy;
    _Atomic uint64_t first_thread;   /* it counts its allocations without an atomic addition */
    _Atomic uint64_t origin_ticks;   /* when the first frame opened, or 0 */
    _Atomic uint64_t nesting_thread; /* the last to begin a phase inside another */
    _Atomic uint32_t kernel_thread;  /* whose time the sender samples */

    /* Any thread's. */
    alignas(CACHE_LINE_BYTES) _Atomic uint64_t other_allocs;
    _Atomic uint64_t gc_ns;
    _Atomic uint64_t gc_count;
    _Atomic uint32_t gc_marking; /* MARKING_ bits */
} frame_recorder;

/* A 32-bit ABI may align these fields to 4 bytes, where an atomic access would tear or trap. */
_Static_assert(offsetof(fw_open_frame, allocs) == 24 &&
                   offsetof(fw_open_frame, phase_ticks) == 64 && sizeof(fw_open_frame) == 1152,
               "the open frame must have one layout everywhere");
_Static_assert(offsetof(frame_recorder, state) == 1152 &&
                   offsetof(frame_recorder, other_allocs) == 1152 + 3 * CACHE_LINE_BYTES,
               "fw_frame must use the lines that the public header prefetches");
_Static_assert(FW_FIRST_COUNTER == (KIND_COUNTER << ID_SLOT_BITS) + 1 &&
                   sizeof(((fw_open_frame *)0)->counters) >= WIRE_MAX_COUNTERS * sizeof(double) &&
                   sizeof(((fw_open_frame *)0)->phase_ticks) > HUD_PHASE * sizeof(uint64_t),
               "the public header must agree with the ids and the limits");

ALWAYS_INLINE uint8_t innermost_phase(frame_recorder *recorder) {
    return (uint8_t)PEEK(SHARED_64(recorder->open.open_phase));
}

ALWAYS_INLINE uint32_t id_of(name_kind kind, unsigned index) {
    return ((uint32_t)kind << ID_SLOT_BITS) + index + 1;
}

/* The id's place among the names of this kind. It is past them all if the id is not one of them. */
ALWAYS_INLINE uint32_t index_of(name_kind kind, uint32_t id) {
    return id - id_of(kind, 0);
}

ALWAYS_INLINE unsigned name_count(frame_recorder *recorder, name_kind kind) {
    return atomic_load_explicit(&recorder->name_counts[kind], memory_order_acquire);
}

/* For bits that stay set: only the first call writes. */
ALWAYS_INLINE void state_include(frame_recorder *recorder, uint32_t bits) {
    if (RARELY((PEEK(recorder->state) & bits) != bits)) {
        atomic_fetch_or(&recorder->state, bits);
    }
}

#endif
