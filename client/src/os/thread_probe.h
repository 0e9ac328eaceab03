/* What the system tells of one thread. Any thread of the process may ask. */
#ifndef FRAMEWATCH_THREAD_PROBE_H
#define FRAMEWATCH_THREAD_PROBE_H

#include <stdbool.h>
#include <stdint.h>

/* In the order of their wire columns. */
enum {
    TOTAL_CPU_US,
    TOTAL_KERNEL_US,    /* a part of the CPU time, which systems count in steps of 10 ms or so */
    TOTAL_RUN_QUEUE_US, /* without a wait that has not ended */
    TOTAL_SLEEPS,
    TOTAL_PREEMPTIONS,
    TOTAL_MINOR_FAULTS,
    TOTAL_MAJOR_FAULTS,
    TOTAL_DISK_BYTES,
    THREAD_TOTALS,
};

typedef struct {
    double figures[THREAD_TOTALS]; /* running totals; NaN if the system does not give one */
    bool is_runnable;              /* now: running, or waiting for a CPU */
    bool is_sandboxed;             /* more than when the client began, so a call may be fatal */
} thread_totals;

/* Zeros follow no thread. Its files stay open, so that a reading needs no new descriptor. */
typedef struct {
    uint32_t thread;
    int32_t files[4];
    uint32_t own_filters; /* the sandbox of the thread that opened it */
} thread_probe;

/* The calling thread's number in the kernel, or 0. No lock, allocation or system call. */
uint32_t fwi_probe_this_thread(void);

/* `root` is where /proc is, which is "". Thread 0 closes the probe. */
void fwi_thread_probe_follow(thread_probe *probe, const char *root, uint32_t thread);
/* It neither allocates nor changes errno. Only one thread at a time may use a probe. */
thread_totals fwi_thread_probe_read(const thread_probe *probe);

#endif
