/* A blocking connection to a daemon on this machine, in nng's framing but without nng, whose
 * sockets would cost a load generator more than they cost the daemon. */
#ifndef FRAMEWATCH_PLAIN_LINK_H
#define FRAMEWATCH_PLAIN_LINK_H

#include "buffer.h"
#include "wire.h"

enum {
    PLAIN_PATIENCE_S = 30, /* for each read and write */
};

typedef struct {
    int socket;
    bool is_ipc;
    uint32_t request; /* the newest one's id */
} plain_link;

/* Takes ipc://PATH or tcp://127.X.X.X:PORT, and refuses any other host. It sends nothing. */
bool plain_connect(plain_link *self, const char *url, fault *error);
/* The same, followed by the handshake. */
bool plain_open(plain_link *self, const char *url, fault *error);
void plain_close(plain_link *self);

/* Appends a new request as it goes on the wire. */
void plain_frame(plain_link *self, const void *bytes, size_t length, buffer *out);
bool plain_send(plain_link *self, const void *bytes, size_t length, fault *error);
/* The reply must be to the newest request. */
bool plain_receive(plain_link *self, wire_reply *reply, fault *error);

#endif
