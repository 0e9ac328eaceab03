/* Sessions and their frames in SQLite. docs/storage.md describes the tables and the guarantees.
 * Any thread may call any function. The store starts no thread, and reads no clock. */
#ifndef FRAMEWATCH_STORE_H
#define FRAMEWATCH_STORE_H

#include "catalog.h"
#include "delivery.h"

#define STORE_FILE_NAME "framewatch.db"

typedef struct {
    int64_t most_bytes;               /* 0 for no limit */
    int64_t most_age_us;              /* 0 for no limit */
    void (*log)(const char *message); /* says what retention removes */
} store_options;

typedef struct store store;

/* Refuses, and leaves as it is, a file that is damaged, foreign or from a newer version. The caller
 * makes sure that no other store has the folder open. */
store *store_open(const char *folder, store_options options, fault *error);
/* Compacts what it can, and frees the store either way. Committed frames are safe even if false. */
bool store_close(store *self, int64_t now_unix_us, fault *error);

/* Commits the deliveries as one transaction, and fills each receipt. Frames that are already stored
 * are skipped. If this fails, nothing is stored and no receipt says that it is. */
bool store_commit(store *self, delivery *const *deliveries, size_t count, int64_t now_unix_us,
                  fault *error);

/* One short step of merging, retention and checkpoints. Call it after each commit, at least once a
 * second, and again at once while `*has_more`. */
bool store_maintain(store *self, int64_t now_unix_us, bool *has_more, fault *error);

bool store_edit(store *self, int64_t id, const session_edit *edit, fault *error);
bool store_remove(store *self, int64_t id, fault *error);

/* The state in an info is STATE_ENDED or STATE_LOST: the store does not know who is running. */

/* As catalog.list. */
bool store_list(store *self, const source_name *name, source_info **infos, size_t *count,
                fault *error);
/* The newest session that the name fits, as it is now: later frames do not appear in the source. */
source *store_read(store *self, const source_name *name, fault *error);
/* Makes every scan fail from now on, so that the daemon can stop. */
void store_interrupt(store *self);

/* Adds or replaces each alert by its id, and removes resolved ones that are too old or too many. */
bool store_save_alerts(store *self, const alert *alerts, size_t count, int64_t now_unix_us,
                       fault *error);
/* As catalog.alerts. `last_id` is the highest that there has ever been. */
bool store_list_alerts(store *self, alert **alerts, size_t *count, int64_t *last_id, fault *error);

typedef struct {
    int64_t sessions;
    int64_t ended; /* these two leave out imports */
    int64_t unended;
    int64_t bytes; /* of the database and its write-ahead log */
} store_usage;

bool store_measure(store *self, store_usage *usage, fault *error);

#endif
