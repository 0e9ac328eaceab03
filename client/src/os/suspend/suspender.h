/* What stack_probe.c needs from a system that can suspend one thread from another. */
#ifndef FRAMEWATCH_SUSPENDER_H
#define FRAMEWATCH_SUSPENDER_H

#include "stack_probe.h"

typedef struct thread_suspender thread_suspender;

/* Null on failure. It sets `trouble` unless the cause is a lack of memory. */
thread_suspender *fwi_suspender_open(const char **trouble);
void fwi_suspender_close(thread_suspender *self);

/* The calls below come from the probe's own thread. */

/* Raises its priority, since the game stands still for as long as it is kept from resuming it. */
void fwi_suspender_hurry(void);
/* As near to that time as the system allows without a change to its timer. */
void fwi_suspender_sleep(thread_suspender *self, uint64_t ns);
/* Thread 0 follows none. False if the system refuses, but not if the thread has just ended. */
bool fwi_suspender_follow(thread_suspender *self, uint32_t thread);
/* True once the thread has stopped, and it must then be resumed. */
bool fwi_suspender_suspend(thread_suspender *self);
/* Fills the state, the registers and the words. The thread may have stopped with any lock held,
 * such as the heap's, so this takes none. */
void fwi_suspender_copy(thread_suspender *self, stack_copy *copy);
void fwi_suspender_resume(thread_suspender *self);

#endif
