/* A --listen URL, taken apart. */
#ifndef FRAMEWATCH_LISTEN_URL_H
#define FRAMEWATCH_LISTEN_URL_H

#include "text.h"

typedef struct {
    char scheme[16];
    char host[128]; /* or an IPC socket's path */
    int port;       /* 0 asks the system for a free one */
    bool is_ipc;
    bool is_tls;
    bool is_websocket;
} listen_url;

bool listen_url_parse(const char *text, listen_url *url, fault *error);
/* The URL, with `host` in place of its own unless that is null. */
phrase listen_url_text(const listen_url *url, const char *host);

#endif
