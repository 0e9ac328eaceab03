/* Writes msgpack into a fixed buffer. A message that does not fit is reported once, at its end. */
#ifndef FRAMEWATCH_WIRE_WRITE_H
#define FRAMEWATCH_WIRE_WRITE_H

#include "wire.h"

#include <msgpack.h>

typedef struct {
    msgpack_packer packer;
    unsigned char *bytes;
    size_t capacity;
    size_t length; /* runs past the capacity once the message does not fit */
} wire_writer;

/* A map of 1 to 65,535 entries, which counts them as they are written. */
typedef struct {
    wire_writer *writer;
    size_t offset;
    unsigned entries;
} wire_map;

void wire_write_start(wire_writer *writer, void *buffer, size_t capacity);
bool wire_write_finish(const wire_writer *writer, size_t *length);

void wire_write_text(wire_writer *writer, wire_text text);
void wire_write_integer(wire_writer *writer, int64_t value);
/* In the shortest form that is exact. NaN is nil. */
void wire_write_number(wire_writer *writer, double value);

wire_map wire_write_map(wire_writer *writer);
/* Starts an entry. Its value goes to the writer that is returned. */
wire_writer *wire_write_key(wire_map *map, const char *key);
/* Each of these leaves out an entry that is zero, empty or false. */
void wire_put_integer(wire_map *map, const char *key, int64_t value);
void wire_put_text(wire_map *map, const char *key, wire_text text);
void wire_put_flag(wire_map *map, const char *key, bool flag);

#endif
