/* One round of naming: brings a module's stored names up to date. */
#ifndef FRAMEWATCH_NAMING_ROUND_H
#define FRAMEWATCH_NAMING_ROUND_H

#include "store.h"
#include "symbolizer.h"

/* What has gathered for one module since its last round. It owns everything in it. */
typedef struct {
    symbol_table addresses; /* of that module alone; most are named already */
    int64_t *sessions;      /* that use it */
    size_t session_count;
    bool rereads; /* its symbols may be better than they were, so try the old addresses too */
} naming_work;

void naming_work_free(naming_work *work);

/* `local_path` is null unless a game on this machine has just used the module. `*is_unreadable`
 * says that its symbols crashed or outlasted their reader, which is then not tried again until they
 * may have changed. */
void naming_round(store *sessions, const naming_work *work, symbol_search search,
                  const char *local_path, bool *is_unreadable);

#endif
