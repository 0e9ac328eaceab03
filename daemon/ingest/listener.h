/* One address on which the games' socket listens. */
#ifndef FRAMEWATCH_LISTENER_H
#define FRAMEWATCH_LISTENER_H

#include "websocket_gate.h"

#include <nng/nng.h>
#include <stdatomic.h>

enum {
    LISTENER_WATCH_MS = 250,
};

typedef struct {
    listen_url url;
    struct nng_tls_config *tls; /* these three are borrowed */
    const settings *settings;
    refusals *refused;
    websocket_gate *gate;     /* for ws:// and wss:// */
    _Atomic int id;           /* nng's; 0 while it is not listening */
    atomic_bool has_accepted; /* since the last listener_watch() */
    nng_socket prober;
    nng_dialer probe;
    atomic_bool probe_has_connected;
    int quiet_watches;  /* since it last accepted */
    int silent_watches; /* those in which the probe should have arrived */
} listener;

/* Null after a failure. `key_file` may be null if the certificate's file holds the key too. */
struct nng_tls_config *listener_load_tls(const char *certificate_file, const char *key_file,
                                         fault *error);
void listener_free_tls(struct nng_tls_config *tls);

/* Sets the port in the URL, if that was 0. */
bool listener_start(listener *self, nng_socket socket, fault *error);

/* Call every LISTENER_WATCH_MS, and listener_free() after the socket has closed. */
void listener_tend(listener *self, nng_socket socket);
void listener_free(listener *self);

/* The address of whoever is at the other end. */
phrase listener_peer_name(nng_pipe pipe);
/* Whether that is a program on this machine. A web page is not. */
bool listener_peer_is_local(nng_pipe pipe);

/* In listener_watch.c, for listener_tend() and listener_free(). */
void listener_watch(listener *self, nng_socket socket);
void listener_unwatch(listener *self);

#endif
