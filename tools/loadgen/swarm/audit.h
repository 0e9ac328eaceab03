/* Reads sessions back through the console, and compares them with what was sent. */
#ifndef FRAMEWATCH_AUDIT_H
#define FRAMEWATCH_AUDIT_H

#include "console_client.h"
#include "swarm.h"

/* True if each session holds each acknowledged frame once, with every value and start. */
bool audit_swarm(const console_client *console, const swarm_plan *plan, const swarm_result *result,
                 fault *error);

#endif
