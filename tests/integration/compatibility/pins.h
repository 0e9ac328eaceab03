/* A part of the public surface as lines of text, held against the lines that releases have pinned
 * in tests/data/pins. A new line passes, and a missing one fails. */
#ifndef FRAMEWATCH_PINS_H
#define FRAMEWATCH_PINS_H

#include "harness.h"

/* Whether FRAMEWATCH_PIN is set, which adds today's surface to the pins. Nothing removes one. */
bool is_pinning(void);

/* Notes one line of today's surface. */
void surface_add(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Notes "PATH: TYPE" for every value within, such as "stats.source.id: number". A null value has
 * the type `any`, which a value of every type also satisfies. */
void surface_add_json(const char *path, const json_t *found);
/* Fails for each pin of NAME.txt that was not noted, and for each path that was noted with another
 * type than is pinned. Then forgets what was noted. */
void assert_surface_keeps(const char *name);

/* Fails unless `found` has all that `expected` has, with equal values. It may have more keys. */
void assert_json_keeps(const char *path, const json_t *expected, const json_t *found);

#endif
