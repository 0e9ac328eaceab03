/* Names the addresses that games send, and stores the names. Any thread may call. */
#ifndef FRAMEWATCH_NAMING_H
#define FRAMEWATCH_NAMING_H

#include "kept_symbols.h"
#include "store.h"

typedef struct naming naming;

/* From now on the store's sources have names. The store and the folder are borrowed. */
naming *naming_start(store *sessions, kept_symbols kept);
/* Starts on all that is left, and lets no question wait any longer. */
void naming_stop(naming *self);
/* Gives that work a moment to finish. */
void naming_free(naming *self);

/* Takes note of a stored delivery's addresses. Call it before the game is answered, since a script
 * may delete the game as soon as it has exited. It reads no symbols. */
void naming_note(naming *self, const delivery *stored);
/* Names what it can, and waits a few seconds at most for symbols to be read. With a `session` of 0
 * the addresses are a file's, so it stores nothing, and reads only files that were added. */
void naming_name(naming *self, int64_t session, symbol_table *wanted);

const kept_symbols *naming_kept(const naming *self);
/* Names again what stored sessions lack, now that this file is kept, and waits as above. Returns
 * how many sessions are of its build. */
int64_t naming_use_kept(naming *self, const char *build_id);

/* For `symbols list`. */
bool naming_report(naming *self, report *out, fault *error);

#endif
