#include "wire_shape.h"

#include "wire_read.h"

/* What follows a type byte: a big-endian count, then bytes or values in proportion to it. */
typedef struct {
    uint8_t count_bytes;
    uint8_t fixed_bytes;
    uint8_t values_each; /* 0 where the count is of bytes */
} layout;

enum {
    FIRST_FIXMAP = 0x80,
    FIRST_FIXARRAY = 0x90,
    FIRST_FIXSTR = 0xa0,
    FIRST_IN_TABLE = 0xc0,
    FIRST_NEGATIVE = 0xe0,
};

static const layout layouts[FIRST_NEGATIVE - FIRST_IN_TABLE] = {
    {0, 0, 0}, {0, 0, 0}, {0, 0, 0}, {0, 0, 0},             /* nil, unused, false, true */
    {1, 0, 0}, {2, 0, 0}, {4, 0, 0},                        /* bin */
    {1, 1, 0}, {2, 1, 0}, {4, 1, 0},                        /* ext */
    {0, 4, 0}, {0, 8, 0},                                   /* float */
    {0, 1, 0}, {0, 2, 0}, {0, 4, 0}, {0, 8, 0},             /* uint */
    {0, 1, 0}, {0, 2, 0}, {0, 4, 0}, {0, 8, 0},             /* int */
    {0, 2, 0}, {0, 3, 0}, {0, 5, 0}, {0, 9, 0}, {0, 17, 0}, /* fixext */
    {1, 0, 0}, {2, 0, 0}, {4, 0, 0},                        /* str */
    {2, 0, 1}, {4, 0, 1},                                   /* array */
    {2, 0, 2}, {4, 0, 2},                                   /* map */
};

typedef struct {
    uint64_t bytes;  /* with the type byte, without the values inside */
    uint64_t values; /* directly inside */
    bool container;
} extent;

/* `left` is at least 1. If the header is cut short, the result is longer than `left`. */
static extent measure(const uint8_t *value, size_t left) {
    uint8_t type = value[0];
    if (type < FIRST_FIXMAP || type >= FIRST_NEGATIVE) {
        return (extent){.bytes = 1};
    }
    if (type < FIRST_FIXSTR) {
        return (extent){1, (type & 0x0fU) * (type < FIRST_FIXARRAY ? 2U : 1U), true};
    }
    if (type < FIRST_IN_TABLE) {
        return (extent){.bytes = 1U + (type & 0x1fU)};
    }
    layout form = layouts[type - FIRST_IN_TABLE];
    uint64_t header = 1U + form.count_bytes + form.fixed_bytes;
    uint64_t count = 0;
    for (size_t i = 1; i <= form.count_bytes && i < left; i++) {
        count = count << 8 | value[i];
    }
    if (form.values_each == 0) {
        return (extent){.bytes = header + count};
    }
    return (extent){header, count * form.values_each, true};
}

bool wire_check_shape(const void *bytes, size_t length, wire_fault *error) {
    uint64_t outer_values[WIRE_MAX_DEPTH];
    size_t depth = 0;
    size_t offset = 0;
    uint64_t values = 1;
    while (values > 0 || depth > 0) {
        if (values == 0) {
            values = outer_values[--depth];
            continue;
        }
        extent next = {.bytes = 1};
        if (offset < length) {
            next = measure((const uint8_t *)bytes + offset, length - offset);
        }
        if (next.bytes + next.values > length - offset) {
            return wire_fail(error,
                             "the message is cut short, or is not msgpack: the value at "
                             "byte %zu claims more than the rest holds",
                             offset);
        }
        offset += (size_t)next.bytes;
        values--;
        if (next.container) {
            if (depth == WIRE_MAX_DEPTH) {
                return wire_fail(error, "the message nests deeper than the limit of %d levels",
                                 WIRE_MAX_DEPTH);
            }
            outer_values[depth++] = values;
            values = next.values;
        }
    }
    return offset == length ||
           wire_fail(error, "the message is not one msgpack value: %zu more bytes follow the first",
                     length - offset);
}
