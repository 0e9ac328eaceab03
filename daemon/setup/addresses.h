/* Network addresses: whether they reach beyond this machine, and how to write them. */
#ifndef FRAMEWATCH_ADDRESSES_H
#define FRAMEWATCH_ADDRESSES_H

#include "text.h"

#include <sys/socket.h>

/* Whether every address of the host is on loopback. False for a wildcard or an unknown host. */
bool host_is_loopback(const char *host);
/* "", "*", "0.0.0.0" or "::". */
bool host_is_wildcard(const char *host);
/* "HOST:PORT", with brackets around an IPv6 address. */
phrase host_and_port(const char *host, int port);

bool address_resolve(const char *host, const char *port, struct sockaddr_storage *address,
                     fault *error);
/* The host alone, as digits. */
phrase address_host(const struct sockaddr *address);
int address_port(const struct sockaddr *address);

union nng_sockaddr;
/* The same for an address from nng, which is zeroed if it could not say. */
phrase address_of_peer(const union nng_sockaddr *remote);

#endif
