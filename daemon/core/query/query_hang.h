/* Whether the frames that a command is about run up to their session's hang. */
#ifndef FRAMEWATCH_QUERY_HANG_H
#define FRAMEWATCH_QUERY_HANG_H

#include "query.h"

/* Null if there is no hang, or if the range or the section ends before it. */
const session_hang *query_hang(const query *self);

#endif
