#include "decode_parts.h"
#include "wire_keys.h"

/* What a column's values must be. */
typedef struct {
    int64_t max; /* 0 for any finite number */
    bool required;
} value_rule;

static value_rule rule_of(wire_column_type type) {
#define RULE(series, wire, name, unit, ...)                                                        \
    [wire] = {.max = (unit) == AMOUNT_US ? WIRE_MAX_DURATION_US : WIRE_MAX_INTEGER},
    static const value_rule rules[] = {[WIRE_START] = {.max = WIRE_MAX_INTEGER, .required = true},
                                       [WIRE_PHASE] = {.max = WIRE_MAX_DURATION_US},
                                       [WIRE_TRACK] = {.max = WIRE_MAX_DURATION_US},
                                       [WIRE_COUNTER] = {0},
                                       EACH_COLUMN_TYPE(RULE)};
    return rules[type];
}

/* Returns how many values there are before the first one that breaks the rule. */
static size_t convert(msgpack_object_array array, value_rule rule, double *values) {
    for (size_t i = 0; i < array.size; i++) {
        const msgpack_object *value = &array.ptr[i];
        if (value->type == MSGPACK_OBJECT_POSITIVE_INTEGER &&
            value->via.u64 <= (uint64_t)rule.max) {
            values[i] = (double)value->via.i64;
            continue;
        }
        values[i] = wire_number_of(value);
        bool valid = rule.max ? wire_is_whole(values[i], rule.max) : isfinite(values[i]);
        if (!valid && (rule.required || value->type != MSGPACK_OBJECT_NIL)) {
            return i;
        }
    }
    return array.size;
}

static const double *read_values(wire_decoder *decoder, msgpack_object_array array, value_rule rule,
                                 const char *key, wire_text name, wire_fault *error) {
    double *values = msgpack_zone_malloc(&decoder->zone, (array.size + 1) * sizeof *values);
    if (!values) {
        wire_fail(error, "there is no memory to decode the batch");
        return NULL;
    }
    size_t good = convert(array, rule, values);
    if (good == array.size) {
        return values;
    }
    if (rule.max) {
        wire_fail(error, "value %zu of %s must be a whole number from 0 to %lld", good,
                  wire_label_of(key, name).text, (long long)rule.max);
    } else {
        wire_fail(error, "value %zu of %s must be a finite number or nil", good,
                  wire_label_of(key, name).text);
    }
    return NULL;
}

static bool read_column(wire_decoder *decoder, const msgpack_object *value, wire_column column,
                        wire_batch *batch, wire_fault *error) {
    if (!value || value->type == MSGPACK_OBJECT_NIL) {
        return true;
    }
    const char *key = wire_column_key(column.type);
    if (value->type != MSGPACK_OBJECT_ARRAY || value->via.array.size != batch->frame_count) {
        return wire_fail(error, "%s must be an array as long as frame_us, which has %zu values",
                         wire_label_of(key, column.name).text, batch->frame_count);
    }
    column.values =
        read_values(decoder, value->via.array, rule_of(column.type), key, column.name, error);
    decoder->columns[batch->column_count++] = column;
    return column.values != NULL;
}

static bool check_readings(msgpack_object_array entries, const wire_batch *batch,
                           wire_fault *error) {
    double last_row = -1;
    for (size_t i = 0; i < entries.size; i++) {
        const msgpack_object *entry = &entries.ptr[i];
        bool has_row = entry->type == MSGPACK_OBJECT_ARRAY && entry->via.array.size > 0;
        double row = has_row ? wire_number_of(entry->via.array.ptr) : NAN;
        if (!wire_is_whole(row, (int64_t)batch->frame_count - 1) || row <= last_row) {
            return wire_fail(error, "each entry of readings must be an array that starts with an "
                                    "index into frame_us, and those must rise");
        }
        last_row = row;
    }
    return true;
}

/* Makes a column of the values at one place in each entry, if any is known. */
static bool read_reading_column(wire_decoder *decoder, msgpack_object_array entries, size_t place,
                                wire_column_type type, wire_batch *batch, wire_fault *error) {
    double *values = NULL;
    for (size_t i = 0; i < entries.size; i++) {
        msgpack_object_array entry = entries.ptr[i].via.array;
        if (place >= entry.size || entry.ptr[place].type == MSGPACK_OBJECT_NIL) {
            continue;
        }
        if (!values) {
            values = msgpack_zone_malloc(&decoder->zone, batch->frame_count * sizeof *values);
            if (!values) {
                return wire_fail(error, "there is no memory to decode the batch");
            }
            for (size_t row = 0; row < batch->frame_count; row++) {
                values[row] = NAN;
            }
            decoder->columns[batch->column_count++] = (wire_column){.type = type, .values = values};
        }
        double *value = &values[(size_t)wire_number_of(entry.ptr)];
        if (convert((msgpack_object_array){1, &entry.ptr[place]}, rule_of(type), value) == 0) {
            return wire_fail(error, "value %zu of %s must be a whole number from 0 to %lld", i,
                             wire_column_key(type), (long long)rule_of(type).max);
        }
    }
    return true;
}

static bool read_named_columns(wire_decoder *decoder, const msgpack_object *message,
                               wire_column_type type, wire_batch *batch, wire_fault *error) {
    const char *key = wire_column_key(type);
    const msgpack_object *map = NULL;
    bool valid = wire_read_map(message, key, wire_max_names(type), &map, error);
    for (size_t i = 0; valid && map && i < map->via.map.size; i++) {
        wire_column column = {.type = type};
        valid = wire_read_name(map, i, key, &column.name, error) &&
                read_column(decoder, &map->via.map.ptr[i].val, column, batch, error);
    }
    return valid;
}

static bool check_times(const wire_batch *batch, wire_fault *error) {
    bool has_starts = batch->column_count > 0 && batch->columns[0].type == WIRE_START;
    const double *starts = has_starts ? batch->columns[0].values : NULL;
    int64_t end_us = batch->time_us;
    for (size_t i = 0; i < batch->frame_count; i++) {
        if (starts && i > 0 && starts[i] < starts[i - 1]) {
            return wire_fail(error, "start_us must never fall, but does at value %zu", i);
        }
        end_us = (starts ? (int64_t)starts[i] : end_us) + (int64_t)batch->frame_us[i];
        if (end_us > WIRE_MAX_INTEGER) {
            return wire_fail(error, "%s and frame_us add up to more than the limit of %lld",
                             starts ? "start_us" : "time_us", WIRE_MAX_INTEGER);
        }
    }
    return true;
}

bool wire_decode_columns(wire_decoder *decoder, const msgpack_object *message, wire_batch *batch,
                         wire_fault *error) {
    msgpack_object_array frames;
    if (!wire_read_array(message, "frame_us", WIRE_MAX_FRAMES, &frames, error)) {
        return false;
    }
    if (batch->first > WIRE_MAX_INTEGER - frames.size) {
        return wire_fail(error, "first and the frames after it pass the limit of %lld",
                         WIRE_MAX_INTEGER);
    }
    value_rule rule = {.max = WIRE_MAX_DURATION_US, .required = true};
    batch->frame_count = frames.size;
    batch->frame_us = read_values(decoder, frames, rule, "frame_us", (wire_text){0}, error);
    batch->columns = decoder->columns;
    msgpack_object_array readings = {0};
    bool valid = batch->frame_us &&
                 wire_read_array(message, "readings", WIRE_MAX_FRAMES, &readings, error) &&
                 check_readings(readings, batch, error);
    size_t place = 0;
    for (wire_column_type type = WIRE_START; valid && type < WIRE_PHASE; type++) {
        valid = wire_is_reading(type)
                    ? read_reading_column(decoder, readings, ++place, type, batch, error)
                    : read_column(decoder, wire_find(message, wire_column_key(type)),
                                  (wire_column){.type = type}, batch, error);
    }
    for (wire_column_type type = WIRE_PHASE; valid && type <= WIRE_COUNTER; type++) {
        valid = read_named_columns(decoder, message, type, batch, error);
    }
    return valid && check_times(batch, error);
}
