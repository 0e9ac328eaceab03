/* What the files of the batch decoder share. */
#ifndef FRAMEWATCH_DECODE_PARTS_H
#define FRAMEWATCH_DECODE_PARTS_H

#include "wire_read.h"

enum {
    WIRE_MAX_NAMED = WIRE_MAX_PHASES + WIRE_MAX_TRACKS + WIRE_MAX_COUNTERS,
};

struct wire_decoder {
    msgpack_zone zone; /* the unpacked message, and the columns' values */
    wire_meta meta;
    wire_tag tags[WIRE_MAX_TAGS];
    wire_role roles[WIRE_MAX_NAMED];
    wire_column columns[WIRE_PHASE + WIRE_MAX_NAMED];
    wire_marker markers[WIRE_MAX_MARKERS];
    wire_section sections[WIRE_MAX_SECTIONS];
};

/* A key and a stranger's name, such as `phases "update"`, cut short and fit to print. */
typedef struct {
    char text[96];
} wire_label;
wire_label wire_label_of(const char *key, wire_text name);

size_t wire_max_names(wire_column_type type);

/* `value` may be null or nil, which leaves the result alone. `what` names it in a message. */
bool wire_read_text(const msgpack_object *value, const char *what, size_t max_bytes,
                    wire_text *result, wire_fault *error);
/* The key of a map's entry: text that is not empty, and that no earlier entry has. */
bool wire_read_name(const msgpack_object *map, size_t index, const char *what, wire_text *name,
                    wire_fault *error);
/* An absent array is empty. */
bool wire_read_array(const msgpack_object *map, const char *key, size_t max_entries,
                     msgpack_object_array *result, wire_fault *error);

bool wire_decode_meta(wire_decoder *decoder, const msgpack_object *message, wire_batch *batch,
                      wire_fault *error);
/* Needs the batch's `first` and `time_us`. */
bool wire_decode_columns(wire_decoder *decoder, const msgpack_object *message, wire_batch *batch,
                         wire_fault *error);
/* Needs the batch's frames and `bye`. */
bool wire_decode_stacks(wire_decoder *decoder, const msgpack_object *message, wire_batch *batch,
                        wire_fault *error);

#endif
