/* Samples a thread while it runs, with a timer on its CPU clock and a signal.
 *
 * The kernel looks at that timer on each tick, and raises the signal only as the thread returns to
 * its own code. So no wait is cut short. Older kernels raised it from the tick itself, which could
 * catch a thread on its way into a sleep, and on those the timer is not used.
 *
 * The signal is borrowed, and is one that the game does not handle, ignore or block. SIGURG comes
 * first: a stray one does nothing, and debuggers pass it on in silence. After it come the real-time
 * signals, from the top. If the game claims the signal later, the timer moves to another. */
#ifndef FRAMEWATCH_CPU_TIMER_H
#define FRAMEWATCH_CPU_TIMER_H

#include "sampled_thread.h"

typedef struct cpu_timer cpu_timer;

/* Null if the process has too many. */
cpu_timer *fwi_cpu_timer_open(stack_sink *sink);
/* Starts the timer on the thread, or checks that it may go on. Returns null if it now runs, and
 * otherwise the trouble. `cpu_ns` is the thread's clock. Stop it before changing the thread. */
const char *fwi_cpu_timer_keep(cpu_timer *timer, const sampled_thread *thread, uint64_t cpu_ns);
void fwi_cpu_timer_stop(cpu_timer *timer);
void fwi_cpu_timer_close(cpu_timer *timer);

#endif
