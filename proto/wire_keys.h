/* The keys that both directions look up by a value of wire.h. */
#ifndef FRAMEWATCH_WIRE_KEYS_H
#define FRAMEWATCH_WIRE_KEYS_H

#include "wire.h"

/* For a named type, this is the key of the map that holds its columns. */
static inline const char *wire_column_key(wire_column_type type) {
    static const char *const keys[] = {
        [WIRE_START] = "start_us",
        [WIRE_BUSY] = "busy_us",
        [WIRE_GC_PAUSE] = "gc_us",
        [WIRE_GC_COUNT] = "gc_count",
        [WIRE_ALLOCS] = "allocs",
        [WIRE_HEAP] = "heap_bytes",
        [WIRE_HEAP_TOTAL] = "heap_total_bytes",
        [WIRE_HEAP_LIMIT] = "heap_limit_bytes",
        [WIRE_THREAD_CPU] = "cpu_us",
        [WIRE_RUN_QUEUE] = "run_queue_us",
        [WIRE_THROTTLED] = "throttled_us",
        [WIRE_RESIDENT] = "resident_bytes",
        [WIRE_PHASE] = "phases",
        [WIRE_TRACK] = "tracks",
        [WIRE_COUNTER] = "counters",
    };
    return keys[type];
}

static inline const char *wire_status_word(wire_status status) {
    static const char *const words[] = {
        [WIRE_OK] = "ok", [WIRE_RETRY] = "retry", [WIRE_REFUSED] = "refused"};
    return words[status];
}

#endif
