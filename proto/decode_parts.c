#include "decode_parts.h"

#include <stdio.h>

wire_label wire_label_of(const char *key, wire_text name) {
    wire_label label;
    const size_t last_start = sizeof label.text - sizeof "\\xNN\"";
    size_t length = (size_t)snprintf(label.text, last_start, "%.32s", key);
    for (size_t i = 0; i < name.length && length + 2 <= last_start; i++) {
        unsigned char byte = (unsigned char)name.bytes[i];
        bool plain = byte >= ' ' && byte <= '~';
        length += (size_t)snprintf(label.text + length, sizeof label.text - length,
                                   plain ? "%s%c" : "%s\\x%02x", i == 0 ? " \"" : "", byte);
    }
    snprintf(label.text + length, sizeof label.text - length, "%s", name.length > 0 ? "\"" : "");
    return label;
}

size_t wire_max_names(wire_column_type type) {
    static const size_t limits[] = {[WIRE_PHASE] = WIRE_MAX_PHASES,
                                    [WIRE_TRACK] = WIRE_MAX_TRACKS,
                                    [WIRE_COUNTER] = WIRE_MAX_COUNTERS};
    return limits[type];
}

bool wire_read_text(const msgpack_object *value, const char *what, size_t max_bytes,
                    wire_text *result, wire_fault *error) {
    if (!value || value->type == MSGPACK_OBJECT_NIL) {
        return true;
    }
    if (value->type != MSGPACK_OBJECT_STR) {
        return wire_fail(error, "%s must be text", what);
    }
    if (value->via.str.size > max_bytes) {
        return wire_fail(error, "%s has %lu bytes; the limit is %zu", what,
                         (unsigned long)value->via.str.size, max_bytes);
    }
    *result = (wire_text){value->via.str.ptr, value->via.str.size};
    return true;
}

bool wire_read_name(const msgpack_object *map, size_t index, const char *what, wire_text *name,
                    wire_fault *error) {
    const msgpack_object_kv *entries = map->via.map.ptr;
    const msgpack_object *key = &entries[index].key;
    if (key->type != MSGPACK_OBJECT_STR || key->via.str.size == 0) {
        return wire_fail(error, "each name in %s must be text, and not empty", what);
    }
    *name = (wire_text){key->via.str.ptr, key->via.str.size};
    if (name->length > WIRE_MAX_NAME_BYTES) {
        return wire_fail(error, "the name of %s has %zu bytes; the limit is %d",
                         wire_label_of(what, *name).text, name->length, WIRE_MAX_NAME_BYTES);
    }
    for (size_t i = 0; i < index; i++) {
        if (msgpack_object_equal(entries[i].key, *key)) {
            return wire_fail(error, "%s is given twice", wire_label_of(what, *name).text);
        }
    }
    return true;
}

bool wire_read_array(const msgpack_object *map, const char *key, size_t max_entries,
                     msgpack_object_array *result, wire_fault *error) {
    const msgpack_object *value = wire_find(map, key);
    *result = (msgpack_object_array){0};
    if (!value) {
        return true;
    }
    if (value->type != MSGPACK_OBJECT_ARRAY) {
        return wire_fail(error, "%s must be an array", key);
    }
    if (value->via.array.size > max_entries) {
        return wire_fail(error, "%s has %lu entries; the limit is %zu", key,
                         (unsigned long)value->via.array.size, max_entries);
    }
    *result = value->via.array;
    return true;
}
