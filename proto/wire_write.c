#include "wire_write.h"

#include <float.h>
#include <math.h>
#include <string.h>

static int append(void *context, const char *bytes, size_t length) {
    wire_writer *writer = context;
    if (length > 0 && writer->length + length <= writer->capacity) {
        memcpy(writer->bytes + writer->length, bytes, length);
    }
    writer->length += length;
    return 0;
}

void wire_write_start(wire_writer *writer, void *buffer, size_t capacity) {
    *writer = (wire_writer){.bytes = buffer, .capacity = capacity};
    msgpack_packer_init(&writer->packer, writer, append);
}

bool wire_write_finish(const wire_writer *writer, size_t *length) {
    bool fits = writer->length <= writer->capacity;
    *length = fits ? writer->length : 0;
    return fits;
}

void wire_write_text(wire_writer *writer, wire_text text) {
    msgpack_pack_str(&writer->packer, text.length);
    msgpack_pack_str_body(&writer->packer, text.bytes, text.length);
}

void wire_write_integer(wire_writer *writer, int64_t value) {
    msgpack_pack_int64(&writer->packer, value);
}

void wire_write_number(wire_writer *writer, double value) {
    if (isnan(value)) {
        msgpack_pack_nil(&writer->packer);
    } else if (fabs(value) <= (double)WIRE_MAX_INTEGER && (double)(int64_t)value == value) {
        wire_write_integer(writer, (int64_t)value);
    } else if (fabs(value) <= FLT_MAX && (double)(float)value == value) {
        msgpack_pack_float(&writer->packer, (float)value);
    } else {
        msgpack_pack_double(&writer->packer, value);
    }
}

wire_map wire_write_map(wire_writer *writer) {
    wire_map map = {.writer = writer, .offset = writer->length};
    msgpack_pack_map(&writer->packer, UINT16_MAX); /* the form with a two-byte count */
    return map;
}

wire_writer *wire_write_key(wire_map *map, const char *key) {
    wire_writer *writer = map->writer;
    map->entries++;
    if (writer->length <= writer->capacity) {
        writer->bytes[map->offset + 1] = (unsigned char)(map->entries >> 8);
        writer->bytes[map->offset + 2] = (unsigned char)map->entries;
    }
    wire_write_text(writer, (wire_text){key, strlen(key)});
    return writer;
}

void wire_put_integer(wire_map *map, const char *key, int64_t value) {
    if (value != 0) {
        wire_write_integer(wire_write_key(map, key), value);
    }
}

void wire_put_text(wire_map *map, const char *key, wire_text text) {
    if (text.length > 0) {
        wire_write_text(wire_write_key(map, key), text);
    }
}

void wire_put_flag(wire_map *map, const char *key, bool flag) {
    if (flag) {
        msgpack_pack_true(&wire_write_key(map, key)->packer);
    }
}
