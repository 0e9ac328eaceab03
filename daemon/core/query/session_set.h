/* The sessions that an operand names, for commands that list or change them. */
#ifndef FRAMEWATCH_SESSION_SET_H
#define FRAMEWATCH_SESSION_SET_H

#include "catalog.h"

typedef struct {
    source_info *infos; /* oldest first */
    size_t count;
} session_set;

typedef enum {
    SET_ANY,   /* every session that fits, which may be none */
    SET_NAMED, /* at least one: all that tags fit, and else the newest */
} set_rule;

/* A null spelling is every session. The set is empty after a failure. */
bool session_set_find(catalog *sources, const char *spelling, set_rule rule, session_set *set,
                      fault *error);
void session_set_free(session_set *set);

#endif
