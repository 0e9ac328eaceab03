/* A batch's way from the games' socket to the store and back: decode, admit, commit, reply. */
#ifndef FRAMEWATCH_INGEST_H
#define FRAMEWATCH_INGEST_H

#include "access.h"
#include "store.h"
#include "transport.h"

typedef struct ingest ingest;

/* Everything here is borrowed. */
typedef struct {
    const settings *settings;
    const access_tokens *tokens;
    store *store;
    registry *running;
    refusals *refused;
} daemon_parts;

ingest *ingest_new(uv_loop_t *loop, const daemon_parts *parts);
bool ingest_listen(ingest *self, fault *error);
/* Stores and answers what it has taken in. */
void ingest_stop(ingest *self);
/* After the loop has run out. */
void ingest_free(ingest *self);

typedef struct {
    int64_t batches; /* stored since the daemon started */
    int64_t frames;
    int64_t connections;
    int64_t interval_ms; /* what games are asked to wait between batches */
    bool is_storing;
    fault store_error; /* if it is not */
} ingest_health;

/* Any thread may call these. */
ingest_health ingest_measure(ingest *self);
const listen_url *ingest_url(const ingest *self, size_t index);

#endif
