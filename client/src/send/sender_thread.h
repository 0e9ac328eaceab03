/* Runs a sender on the real clock, host and network. */
#ifndef FRAMEWATCH_SENDER_THREAD_H
#define FRAMEWATCH_SENDER_THREAD_H

#include "control.h"
#include "sampler.h"

typedef struct sender_thread sender_thread;

/* In fw_open, so that the clock's rate is measured from before the first frame. It starts the
 * sampler too, if stacks are on. Null if there is no memory. */
sender_thread *fwi_sender_thread_new(client_control *control);
void fwi_sender_thread_free(sender_thread *thread);
/* Returns after fw_close. */
void fwi_sender_thread_run(sender_thread *thread);
/* Null with stacks off. It lasts until the client is closed. */
stack_sampler *fwi_sender_thread_sampler(const sender_thread *thread);

#endif
