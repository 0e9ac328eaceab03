/* What the demo needs of the system. It is a game, so it links the client and nothing of the
 * daemon's, and has a layer of its own as a game does. */
#ifndef FRAMEWATCH_DEMO_OS_H
#define FRAMEWATCH_DEMO_OS_H

#include <stdbool.h>
#include <stdint.h>

#define NS_PER_S 1000000000U

/* The time that this thread has run. */
double cpu_now_ms(void);
/* On the clock of fw_now_ns(). A signal cuts it short. */
void sleep_until(uint64_t ns);

/* One other thread, which calls `job` once for each worker_begin(). */
bool worker_start(void (*job)(void));
/* Waits until the last job is done. Call it before each worker_begin(). */
void worker_await(void);
void worker_begin(void);
void worker_stop(void);

#endif
