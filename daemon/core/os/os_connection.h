/* A connection that blocks, for a tool that asks a daemon's console. */
#ifndef FRAMEWATCH_OS_CONNECTION_H
#define FRAMEWATCH_OS_CONNECTION_H

#include "addresses.h"

typedef struct os_connection os_connection;

/* Null after a failure, with its `cause`. Each step waits for at most `patience_s`. */
os_connection *os_connect(const console_address *where, int patience_s, const char **cause);
/* 0 waits for ever. */
void os_connection_set_patience(os_connection *self, int patience_s);
void os_disconnect(os_connection *self);

/* A failure shows in the answer, which may also say why the peer stopped listening. */
void os_send(os_connection *self, const buffer *text);
/* Exactly `length` bytes. */
bool os_receive(os_connection *self, char *bytes, size_t length);
/* As fgets() does. */
bool os_receive_line(os_connection *self, char *line, int size);
/* Just after either has failed: whether the peer was silent, and did not hang up. */
bool os_connection_timed_out(os_connection *self);

#endif
