/* Reads a session back through the console, and compares it with what was sent. */
#ifndef FRAMEWATCH_AUDIT_H
#define FRAMEWATCH_AUDIT_H

#include "console_client.h"
#include "swarm.h"

/* True if it holds each acknowledged frame once, with every value and start. */
bool audit_session(const console_client *console, const sent_session *sent, fault *error);

#endif
