/* The HTTP server. Each connection has a thread of its own, so a slow query or a slow reader holds
 * up nothing else. It decides who may ask; http_routes.h decides what they are told. */
#ifndef FRAMEWATCH_HTTP_H
#define FRAMEWATCH_HTTP_H

#include "service.h"

typedef struct http_server http_server;

/* Null after a failure. Sets the service's HTTP address to the one that was bound. */
http_server *http_start(service *commands, const char *address, fault *error);
/* Waits for the answers under way. Accepts null. */
void http_stop(http_server *self);

#endif
