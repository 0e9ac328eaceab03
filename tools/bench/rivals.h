/* The contenders that live in modules. */
#ifndef FRAMEWATCH_RIVALS_H
#define FRAMEWATCH_RIVALS_H

#include "contender.h"

/* framewatch as a shared library. */
const contender *shared_contender(void);

/* Moves this process, which must have one thread, into a network with nothing but loopback, since
 * Tracy broadcasts. False, with the reason printed, if it cannot or Tracy was not built in. */
bool tracy_prepare(void);
/* After tracy_prepare(). Starts Tracy's client, and a process that collects and discards. */
const contender *tracy_contender(void);

#endif
