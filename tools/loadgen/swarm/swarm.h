/* Many sessions on one thread, each on its own connection, behaving as the client does. */
#ifndef FRAMEWATCH_SWARM_H
#define FRAMEWATCH_SWARM_H

#include "distribution.h"
#include "script.h"

typedef struct {
    const char *url;
    const char *token; /* or null */
    int64_t sessions;
    int64_t fps;
    int64_t seconds;      /* how long frames are made for */
    int64_t frames;       /* if not 0, each session has this many waiting from the start */
    int64_t batch_frames; /* the most in a batch */
    int64_t history;      /* frames that each has waiting, before it makes any more */
    /* Or null. It runs when every session has connected, and none has sent. */
    void (*on_start)(void *context);
    void *context;
} swarm_plan;

typedef struct {
    script script;
    int64_t id;
    int64_t acknowledged;
} sent_session;

typedef struct {
    sent_session *sessions;
    int64_t frames; /* acknowledged */
    int64_t batches;
    int64_t bytes;
    int64_t retries;
    int64_t worst_backlog_frames; /* what a client's buffer held, without the history */
    int64_t longest_interval_ms;
    int64_t elapsed_us;
    distribution reply_us;
} swarm_result;

/* True once every frame of every session is acknowledged. It gives up PLAIN_PATIENCE_S after the
 * plan's time, or at the first refusal or broken connection. Free the result either way. */
bool swarm_run(const swarm_plan *plan, swarm_result *result, fault *error);
void swarm_result_free(swarm_result *result);

#endif
