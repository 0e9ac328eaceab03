/* Decides what becomes of each batch from a game. It has no socket, thread or clock: `now_us` is
 * monotonic, and everything else goes through the ports. One thread calls. */
#ifndef FRAMEWATCH_INGEST_H
#define FRAMEWATCH_INGEST_H

#include "access.h"

/* `asked` stands for a request, and is whatever the caller passed to ingest_receive(). */
typedef struct {
    void *context;
    /* Called exactly once for each request. */
    void (*answer)(void *context, void *asked, const wire_reply *reply);
    /* Keeps the request's connection through a silence, and returns a number for it, never 0. */
    uint32_t (*hold)(void *context, void *asked);
    bool (*is_open)(void *context, uint32_t connection);
    /* Starts a commit. Hand each delivery to ingest_finish() later, in the same order. */
    void (*submit)(void *context, delivery *arrived, bool urgent);
    /* Whether the request came from this machine. Asked only of one that has stack samples. */
    bool (*is_local)(void *context, void *asked);
} ingest_ports;

typedef struct ingest ingest;

/* The settings, tokens and registry are borrowed. */
ingest *ingest_new(const settings *chosen, const access_tokens *tokens, registry *running,
                   ingest_ports ports);
/* Every delivery must have been finished. */
void ingest_free(ingest *self);

void ingest_receive(ingest *self, void *asked, const void *bytes, size_t length, int64_t now_us);
/* Takes back a delivery whose receipt is filled. */
void ingest_finish(ingest *self, delivery *done, int64_t now_us);

enum {
    INGEST_TICK_MS = 100,
};

/* Call every INGEST_TICK_MS. True once after a burst, when there is memory to give back. */
bool ingest_tick(ingest *self, int64_t now_us);

typedef struct {
    int64_t batches; /* stored since the daemon started */
    int64_t frames;
    int64_t interval_ms; /* what games are asked to wait between batches */
} ingest_figures;

/* Any thread may call. */
ingest_figures ingest_measure(const ingest *self);

/* A reply with only a status and a reason. */
wire_reply reply_declining(wire_status status, const char *reason);

#endif
