/* Functions, places and states as they stand in a sentence and in JSON. */
#ifndef FRAMEWATCH_STACK_WORDING_H
#define FRAMEWATCH_STACK_WORDING_H

#include "profile.h"
#include "report.h"

/* profile_add_label(), cut short if it is long. */
void stack_say_function(const profile *samples, size_t place, buffer *out);
/* "plan_routes (ai/routes.c:212)". */
void stack_say_name(const code_name *name, buffer *out);
void stack_say_place(const profile *samples, size_t place, buffer *out);
/* "blocked on a lock" and so on. Null for SAMPLE_RUNNING. */
const char *stack_say_blocked(sample_state state);

/* Adds `function`, `file`, `line`, `module` and `offset`. */
void stack_describe_place(const profile *samples, size_t place, report *out);
value stack_place_value(const profile *samples, size_t place, report *parent);

/* A sentence on how to get names for a place of the game's that has none. Otherwise nothing. */
void stack_say_missing_names(const profile *samples, size_t place, buffer *out);
/* A note with that sentence, if any of the game's code has no name. */
void stack_note_missing_names(const profile *samples, report *out);

#endif
