#include "wire_read.h"

#include "wire_shape.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool wire_fail(wire_fault *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return false;
}

bool wire_read_message(const void *bytes, size_t length, size_t max_bytes, msgpack_zone *zone,
                       msgpack_object *message, wire_fault *error) {
    if (length > max_bytes) {
        return wire_fail(error, "the message has %zu bytes; the limit is %zu", length, max_bytes);
    }
    if (!wire_check_shape(bytes, length, error)) {
        return false;
    }
    if (msgpack_unpack(bytes, length, NULL, zone, message) != MSGPACK_UNPACK_SUCCESS) {
        return wire_fail(error, "the message is not valid msgpack");
    }
    return message->type == MSGPACK_OBJECT_MAP ||
           wire_fail(error, "the message must be a msgpack map");
}

static bool is_text(const msgpack_object *value, const char *text, size_t length) {
    return value->type == MSGPACK_OBJECT_STR && value->via.str.size == length &&
           memcmp(value->via.str.ptr, text, length) == 0;
}

bool wire_is_word(const msgpack_object *value, const char *word) {
    return is_text(value, word, strlen(word));
}

const msgpack_object *wire_find(const msgpack_object *map, const char *key) {
    size_t length = strlen(key);
    for (size_t i = 0; i < map->via.map.size; i++) {
        const msgpack_object_kv *entry = &map->via.map.ptr[i];
        if (is_text(&entry->key, key, length) && entry->val.type != MSGPACK_OBJECT_NIL) {
            return &entry->val;
        }
    }
    return NULL;
}

bool wire_read_whole(const msgpack_object *map, const char *key, int64_t max, int64_t *result,
                     wire_fault *error) {
    const msgpack_object *value = wire_find(map, key);
    if (!value) {
        return true;
    }
    double number = wire_number_of(value);
    if (!wire_is_whole(number, max)) {
        return wire_fail(error, "%s must be a whole number from 0 to %lld", key, (long long)max);
    }
    *result = (int64_t)number;
    return true;
}

bool wire_read_flag(const msgpack_object *map, const char *key, bool *result, wire_fault *error) {
    const msgpack_object *value = wire_find(map, key);
    if (!value) {
        return true;
    }
    if (value->type != MSGPACK_OBJECT_BOOLEAN) {
        return wire_fail(error, "%s must be true or false", key);
    }
    *result = value->via.boolean;
    return true;
}

bool wire_read_map(const msgpack_object *map, const char *key, size_t max_entries,
                   const msgpack_object **result, wire_fault *error) {
    const msgpack_object *value = wire_find(map, key);
    *result = NULL;
    /* Lua and PHP cannot tell an empty map from an empty array. */
    if (!value || (value->type == MSGPACK_OBJECT_ARRAY && value->via.array.size == 0)) {
        return true;
    }
    if (value->type != MSGPACK_OBJECT_MAP) {
        return wire_fail(error, "%s must be a map", key);
    }
    if (value->via.map.size > max_entries) {
        return wire_fail(error, "%s has %lu entries; the limit is %zu", key,
                         (unsigned long)value->via.map.size, max_entries);
    }
    *result = value;
    return true;
}
