/* The connection to the daemon, as the sender sees it. No call waits for the network. */
#ifndef FRAMEWATCH_DAEMON_LINK_H
#define FRAMEWATCH_DAEMON_LINK_H

#include "control.h"

typedef enum {
    LINK_WAITING,
    LINK_REPLIED,
    LINK_FAILED, /* the request is forgotten, and may or may not have arrived */
} link_outcome;

typedef struct daemon_link daemon_link;
struct daemon_link {
    /* Whether there is a connection. Call it regularly: it also keeps trying for one. */
    bool (*maintain)(daemon_link *link, uint64_t now_ns);
    void (*log_outage)(daemon_link *link);
    /* False if the connection is not ready for it. */
    bool (*send)(daemon_link *link, void *bytes, size_t length, uint64_t now_ns);
    /* After a send, until the outcome is other than LINK_WAITING. */
    link_outcome (*receive)(daemon_link *link, uint64_t now_ns, wire_reply *reply);
};

/* On the thread that opens the client, so that it cannot race with the game's own start of nng. */
void fwi_link_prepare(void);
/* Starts to connect through nng, and wakes the sender at each change. Null, with the reason logged,
 * if these settings can never work. */
daemon_link *fwi_link_open(client_control *control);
void fwi_link_close(daemon_link *base);

#endif
