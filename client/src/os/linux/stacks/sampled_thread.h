/* What is known of each thread that has run a frame. Only the thread itself can find it out. */
#ifndef FRAMEWATCH_SAMPLED_THREAD_H
#define FRAMEWATCH_SAMPLED_THREAD_H

#include "stack_probe.h"

#include <signal.h>
#include <time.h>

typedef struct {
    uint32_t number; /* 0 for no thread */
    clockid_t cpu_clock;
    uint64_t stack_low, stack_high; /* its own stack, and not a fiber's; 0 if unknown */
    uint64_t blocked_signals;       /* bit 0 is signal 1 */
    bool has_room_for_signals;
    int call_file; /* says which system call it waits in; or -1 */
} sampled_thread;

/* Before any other call here. Until then, no thread is admitted. */
bool fwi_sampled_threads_prepare(void);
/* The caller closes call_file. If the thread was never admitted or has ended, its number is 0. */
sampled_thread fwi_sampled_thread_find(uint32_t number);
/* The calling thread, or null. Safe in a signal handler. */
const sampled_thread *fwi_sampled_thread_self(void);

/* Fills the copy's words from `address` up. If that is in the calling thread's own stack, it makes
 * no system call. */
void fwi_copy_stack(stack_copy *copy, const sampled_thread *thread, uint64_t address);

/* Linux has 64 signals, and they come first in a set. */
static inline uint64_t signal_bits(const sigset_t *set) {
    return *(const unsigned long *)(const void *)set;
}

#endif
