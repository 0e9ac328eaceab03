/* One column of per-frame values, and what it measures. */
#ifndef FRAMEWATCH_SERIES_H
#define FRAMEWATCH_SERIES_H

#include "wire_columns.h"

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

/* Values are doubles, which hold whole microseconds and bytes exactly. NaN is unknown. */
#define UNKNOWN ((double)NAN)

static inline bool is_known(double amount) {
    return !isnan(amount);
}

/* These numbers are stored. Durations are whole microseconds. */
#define SERIES_TYPE_CONSTANT(series, ...) series,
typedef enum {
    SERIES_PHASE,   /* named; self time on the frame's own thread */
    SERIES_TRACK,   /* named; a duration from elsewhere, which overlaps the frame */
    SERIES_COUNTER, /* named; the only type that may be negative or have a fraction */
    EACH_COLUMN_TYPE(SERIES_TYPE_CONSTANT) SERIES_TYPE_COUNT,
} series_type;

typedef enum {
    ROLE_OTHER,
    /* Phases and tracks. */
    ROLE_LOGIC,
    ROLE_RENDER,
    ROLE_PHYSICS,
    ROLE_GPU,
    ROLE_IO,
    ROLE_GC,
    ROLE_IDLE,
    ROLE_BACKGROUND, /* a track that the frame never waits for */
    /* Counters. */
    ROLE_DRAW_CALLS,
    ROLE_ENTITIES,
    ROLE_PAIRS,
    ROLE_COUNT,
} series_role;

typedef struct {
    series_type type;
    series_role role;
    char *name; /* empty for a type that has no names */
    double *values;
} series;

static inline bool series_type_is_named(series_type type) {
    return type <= SERIES_COUNTER;
}

/* Whether any of the first `count` values is known. */
bool series_has_values(const series *column, size_t count);

amount_unit series_type_unit(series_type type);
bool series_type_is_duration(series_type type);
/* Whether it is the system's figure, which only some frames have. */
bool series_type_is_sampled(series_type type);
/* How many series of this type a session may have. */
size_t series_type_limit(series_type type);
wire_column_type series_type_to_wire(series_type type);
/* Not for WIRE_START, which is no series. */
series_type series_type_from_wire(wire_column_type type);
/* "phase", "track", "counter", "busy", "allocs", "heap" and so on. */
const char *series_type_name(series_type type);

/* "logic", "draw_calls" and so on. */
const char *role_name(series_role role);
/* The inverse of role_name(). False if it is no role that this type can have. */
bool role_parse(series_type type, const char *name, series_role *role);
/* Whether one of the name's words, in any case, is in a list where a space follows each word. */
bool series_name_has_word(const char *name, const char *list);
/* The role that a series has unless the game says otherwise. */
series_role role_from_series_name(series_type type, const char *name);

#endif
