/* The games' socket: raw REP, so that no peer can hold up another, brought onto the loop. */
#ifndef FRAMEWATCH_TRANSPORT_H
#define FRAMEWATCH_TRANSPORT_H

#include "listen_url.h"
#include "refusals.h"
#include "settings.h"
#include "wire.h"

#include <uv.h>

typedef struct transport transport;
typedef struct nng_msg request;

/* Runs on the loop. Each request must be answered exactly once, then or later. The bytes last until
 * it is. */
typedef void (*request_handler)(void *context, request *asked, const void *bytes, size_t length);

transport *transport_new(uv_loop_t *loop, const settings *chosen, refusals *refused,
                         request_handler handle, void *context);
bool transport_listen(transport *self, fault *error);
/* Hands over no more requests. Those already handed over can still be answered. */
void transport_stop(transport *self);
/* After the loop has run out. */
void transport_free(transport *self);

/* A refusal is also recorded, with the peer's address. */
void transport_answer(transport *self, request *asked, const wire_reply *reply);

/* For a request that is not yet answered: keeps its connection through the silence that may follow,
 * and returns a number for it, which is never 0. */
uint32_t transport_hold(transport *self, request *asked);
/* Whether a request that is not yet answered came from this machine. */
bool transport_is_local(request *asked);
bool transport_is_open(transport *self, uint32_t connection);

/* Any thread may call these. The URL has the port that was bound, and is null past the last. */
const listen_url *transport_url(const transport *self, size_t index);
size_t transport_connections(transport *self);

#endif
