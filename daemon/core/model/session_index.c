#include "session_index.h"

#include "alloc.h"
#include "os_libc.h"

#include <string.h>

enum {
    SHORTCUTS = 16384,
};

static session_entry **shortcut_for(const session_index *index, const session_key *key) {
    return &index->shortcuts[(key->bytes[0] | key->bytes[1] << 8) % SHORTCUTS];
}

static int compare_keys(const void *a, const void *b) {
    return memcmp(&((const session_entry *)a)->key, &((const session_entry *)b)->key,
                  sizeof(session_key));
}

static int compare_ids(const void *a, const void *b) {
    int64_t left = ((const session_entry *)a)->id, right = ((const session_entry *)b)->id;
    return (left > right) - (left < right);
}

void session_index_add(session_index *index, session_entry *entry) {
    alloc_checked(tsearch(entry, &index->by_key, compare_keys));
    alloc_checked(tsearch(entry, &index->by_id, compare_ids));
    if (index->count == 0) {
        index->shortcuts = alloc_zeroed(SHORTCUTS, sizeof *index->shortcuts);
    }
    session_entry **shortcut = shortcut_for(index, &entry->key);
    *shortcut = *shortcut ? *shortcut : entry;
    entry->position = index->count;
    APPEND(index->entries, index->count, entry);
}

void session_index_remove(session_index *index, session_entry *entry) {
    tdelete(entry, &index->by_key, compare_keys);
    tdelete(entry, &index->by_id, compare_ids);
    session_entry **shortcut = shortcut_for(index, &entry->key);
    *shortcut = *shortcut == entry ? NULL : *shortcut;
    session_entry *last = index->entries[--index->count];
    last->position = entry->position;
    index->entries[entry->position] = last;
    if (index->count == 0) {
        free(index->entries);
        free(index->shortcuts);
        index->entries = index->shortcuts = NULL;
    }
}

void *session_index_by_key(const session_index *index, const session_key *key) {
    session_entry *likely = index->count > 0 ? *shortcut_for(index, key) : NULL;
    if (likely && memcmp(&likely->key, key, sizeof *key) == 0) {
        return likely;
    }
    void **found = tfind(&(session_entry){.key = *key}, &index->by_key, compare_keys);
    return found ? *found : NULL;
}

void *session_index_by_id(const session_index *index, int64_t id) {
    void **found = tfind(&(session_entry){.id = id}, &index->by_id, compare_ids);
    return found ? *found : NULL;
}
