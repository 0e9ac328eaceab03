/* The keys that both directions look up by a value of wire.h. */
#ifndef FRAMEWATCH_WIRE_KEYS_H
#define FRAMEWATCH_WIRE_KEYS_H

#include "wire.h"

/* For a named type, this is the key of the map that holds its columns. */
static inline const char *wire_column_key(wire_column_type type) {
#define WIRE_COLUMN_KEY(series, wire, name, unit, scope, key, csv) [wire] = (key),
    static const char *const keys[] = {[WIRE_START] = "start_us",
                                       [WIRE_PHASE] = "phases",
                                       [WIRE_TRACK] = "tracks",
                                       [WIRE_COUNTER] = "counters",
                                       EACH_COLUMN_TYPE(WIRE_COLUMN_KEY)};
    return keys[type];
}

static inline const char *wire_thread_key(wire_thread_figure figure) {
    static const char *const keys[] = {
        [THREAD_SPAN_US] = "span_us",           [THREAD_CPU_US] = "cpu_us",
        [THREAD_KERNEL_US] = "kernel_us",       [THREAD_RUN_QUEUE_US] = "run_queue_us",
        [THREAD_MINOR_FAULTS] = "minor_faults", [THREAD_MAJOR_FAULTS] = "major_faults",
    };
    return keys[figure];
}

static inline const char *wire_status_word(wire_status status) {
    static const char *const words[] = {
        [WIRE_OK] = "ok", [WIRE_RETRY] = "retry", [WIRE_REFUSED] = "refused"};
    return words[status];
}

#endif
