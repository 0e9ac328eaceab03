/* Finds sessions' records by key and by id. Keys come from strangers, so this uses the C library's
 * balanced trees, which no choice of keys can slow down. It does no locking. */
#ifndef FRAMEWATCH_SESSION_INDEX_H
#define FRAMEWATCH_SESSION_INDEX_H

#include "delivery.h"

/* The first member of a record. */
typedef struct {
    session_key key;
    int64_t id;
    size_t position; /* in `entries` */
} session_entry;

/* A zeroed one is empty. It does not own the records. */
typedef struct {
    void *by_key;
    void *by_id;
    session_entry **entries; /* in no order; removing one moves the last into its place */
    size_t count;
    /* The first record to claim each slot, by its key's first bytes. A tree of a thousand costs
     * twenty cache misses, and each batch is looked up four times. */
    session_entry **shortcuts;
} session_index;

void session_index_add(session_index *index, session_entry *entry);
void session_index_remove(session_index *index, session_entry *entry);

/* The record, or null. */
void *session_index_by_key(const session_index *index, const session_key *key);
void *session_index_by_id(const session_index *index, int64_t id);

#endif
