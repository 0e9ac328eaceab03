/* A peer that sends what the real client never would, and questions for the daemon under test. */
#ifndef FRAMEWATCH_RAW_PEER_H
#define FRAMEWATCH_RAW_PEER_H

#include "harness.h"
#include "plain_link.h"

plain_link peer_open(const char *url);
/* With no handshake. A console's socket is ipc://PATH. */
plain_link peer_connect(const char *url);
/* Reads until the daemon closes the connection, and returns what it read. */
const char *peer_read_to_end(plain_link *link);

wire_text peer_text(const char *text);
/* One frame, number 0, of the session whose key follows from `session`. It has a description. */
wire_batch peer_batch(uint32_t session);
/* The bytes last until the next call. */
wire_text peer_encode(const wire_batch *batch);
wire_reply peer_ask_bytes(plain_link *link, wire_text message);
wire_reply peer_ask(plain_link *link, const wire_batch *batch);

json_t *sessions_of(const test_daemon *daemon);
/* Whether `status` lists a refusal whose reason has this text. */
bool has_refused(const test_daemon *daemon, const char *reason);
bool has_logged(const test_daemon *daemon, const char *text);
/* It must stop cleanly, which under a sanitizer also means that it found nothing. */
void stop_cleanly(test_daemon *daemon);

#endif
