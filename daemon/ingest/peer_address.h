/* A peer's address, as the log and `status` show it. */
#ifndef FRAMEWATCH_PEER_ADDRESS_H
#define FRAMEWATCH_PEER_ADDRESS_H

#include "text.h"

#include <nng/nng.h>

/* `remote` is zeroed if nng could not say. */
phrase address_of_peer(const nng_sockaddr *remote);
/* Whether it came by IPC or loopback, or from the very address that it connected to. */
bool peer_is_this_machine(const nng_sockaddr *remote, const nng_sockaddr *own);

#endif
