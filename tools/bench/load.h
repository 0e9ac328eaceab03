/* Puts the load generator's sessions on a daemon, or on the bare receiver, and measures it. */
#ifndef FRAMEWATCH_LOAD_H
#define FRAMEWATCH_LOAD_H

#include "measure.h"

#include "alloc.h"
#include "swarm.h"

/* It has only a process and a TCP URL. Stop it as a daemon is stopped. */
test_daemon bare_receiver_start(void);

/* Runs beside the load, on a thread of its own. */
typedef void (*load_observer)(const test_daemon *receiver, void *context);

typedef struct {
    bool is_whole; /* every frame was acknowledged and, by a daemon, stored as sent */
    fault error;   /* if not */
    double cpu_ns; /* the receiver's, from the first batch to the last reply */
    double frames;
    double reply_p99_ms;
    double interval_s;
    double worst_backlog_s;
} load_result;

/* Fills in the plan's URL. `observe` may be null. */
load_result load_try(const test_daemon *receiver, swarm_plan plan, load_observer observe,
                     void *context);
/* The same, for a run that does not count unless it is whole. */
load_result load_run(const test_daemon *receiver, swarm_plan plan, load_observer observe,
                     void *context);

/* From connecting to the console until the whole answer has come. Any thread may call it. */
double console_ms(const test_daemon *daemon, const char *const *words);

#endif
