/* Times contenders in turn within one run, so that a busy machine slows them all alike. The first
 * is the one that the others are compared with. */
#ifndef FRAMEWATCH_RACE_H
#define FRAMEWATCH_RACE_H

#include "bench.h"
#include "contender.h"

typedef struct {
    const char *name;
    const contender *way;
    void *state;
    bool may_drop; /* it has no collector, so it is never settled */
    spread ns;     /* the last race's results, a frame */
    spread ratio;
} runner;

/* Bursts of 4,000 frames, with an untimed wait for the collector after each. Prints a table. */
void race_hot(runner *runners, size_t count);
/* Single frames at 60 FPS, with the thread asleep in between. Prints a table. */
void race_paced(runner *runners, size_t count);

#endif
