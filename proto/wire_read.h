/* Reads checked values out of a msgpack message. A reader leaves its result alone when the key is
 * absent or nil. */
#ifndef FRAMEWATCH_WIRE_READ_H
#define FRAMEWATCH_WIRE_READ_H

#include "wire.h"

#include <math.h>
#include <msgpack.h>

/* Returns false, so that a caller can write `return wire_fail(...)`. */
#if defined(__GNUC__) && !defined(_WIN32)
__attribute__((format(printf, 2, 3)))
#endif
bool wire_fail(wire_fault *error, const char *format, ...);

/* Unpacks a message of at most `max_bytes` that is one map. It borrows from `bytes` and `zone`. */
bool wire_read_message(const void *bytes, size_t length, size_t max_bytes, msgpack_zone *zone,
                       msgpack_object *message, wire_fault *error);

bool wire_is_word(const msgpack_object *value, const char *word);
/* The first value under this key, or null. `map` must be a map. */
const msgpack_object *wire_find(const msgpack_object *map, const char *key);

/* NaN for anything that is not a number. */
static inline double wire_number_of(const msgpack_object *value) {
    switch (value->type) {
    case MSGPACK_OBJECT_POSITIVE_INTEGER:
        return (double)value->via.u64;
    case MSGPACK_OBJECT_NEGATIVE_INTEGER:
        return (double)value->via.i64;
    case MSGPACK_OBJECT_FLOAT32:
    case MSGPACK_OBJECT_FLOAT64:
        return value->via.f64;
    default:
        return NAN;
    }
}

static inline bool wire_is_whole(double number, int64_t max) {
    return number >= 0 && number <= (double)max && (double)(int64_t)number == number;
}

/* These read the value under `key` in `map`. */
bool wire_read_whole(const msgpack_object *map, const char *key, int64_t max, int64_t *result,
                     wire_fault *error);
bool wire_read_flag(const msgpack_object *map, const char *key, bool *result, wire_fault *error);
/* Gives null for an absent map. */
bool wire_read_map(const msgpack_object *map, const char *key, size_t max_entries,
                   const msgpack_object **result, wire_fault *error);

#endif
