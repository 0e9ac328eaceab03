/* What describes a session: its names and their roles, its tags and its target frame rate. */
#ifndef FRAMEWATCH_CLIENT_NAMES_H
#define FRAMEWATCH_CLIENT_NAMES_H

#include "framewatch.h"
#include "recorder.h"
#include "wire.h"

typedef struct {
    char text[WIRE_MAX_NAME_BYTES + 1]; /* never changes once it is counted, so needs no lock */
    fw_role role;
} name_entry;

typedef struct {
    char name[WIRE_MAX_NAME_BYTES + 1];
    char value[WIRE_MAX_TEXT_BYTES + 1]; /* empty once the tag is removed */
} tag_entry;

enum {
    MAX_NAMES = WIRE_MAX_PHASES + WIRE_MAX_TRACKS + WIRE_MAX_COUNTERS,
};

typedef struct {
    name_entry entries[KIND_COUNT][WIRE_MAX_PHASES];
    tag_entry tags[WIRE_MAX_TAGS];
    size_t tag_count;
    double target_fps;
    uint64_t revision; /* rises with each change that the daemon must hear of */
} name_table;

/* A session's metadata, which borrows from the client and is good while the lock is held. */
typedef struct {
    wire_meta meta;
    wire_tag tags[WIRE_MAX_TAGS];
    wire_role roles[MAX_NAMES];
} session_description;

void fwi_describe_session(fw_client *fw, session_description *description);

/* Empty for NO_PHASE. */
const char *fwi_phase_name(fw_client *fw, unsigned phase);

static inline wire_column_type column_type_of(name_kind kind) {
    return (wire_column_type)(WIRE_PHASE + (int)kind);
}

static inline wire_text text_of(const char *string) {
    return (wire_text){string, strlen(string)};
}

#endif
