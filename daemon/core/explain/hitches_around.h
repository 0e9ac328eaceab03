/* `hitches SET --around TIME`: the worst hitches near one moment, across sessions. */
#ifndef FRAMEWATCH_HITCHES_AROUND_H
#define FRAMEWATCH_HITCHES_AROUND_H

#include "invocation.h"

/* The most that --over takes. */
#define MOST_OVER_MS 1e9

bool hitches_around(const invocation *call, catalog *sources, report *out, fault *error);

#endif
