/* The stored data of tests/data/stored: opening it, describing it, and recording today's. */
#ifndef FRAMEWATCH_STORES_H
#define FRAMEWATCH_STORES_H

#include "harness.h"

/* Puts a copy of the folder's database where the daemon will look for its own. */
void store_install(const test_daemon *daemon, const char *folder);

/* What the daemon holds of its sessions and alerts, apart from frames and whatever a restart may
 * change. It lasts until the program ends. */
json_t *stored_facts(const test_daemon *daemon);

/* The first value that a query gives on the database in this folder, which it may write to. */
const char *store_query(const char *folder, const char *sql);

/* Fills a new folder with what today's daemon stores, and with what must be read back from it. */
void store_record(const char *folder);

#endif
