/* What the system tells of the game thread's time and of the process's memory. */
#ifndef FRAMEWATCH_HOST_PROBE_H
#define FRAMEWATCH_HOST_PROBE_H

#include <stdbool.h>
#include <stdint.h>

/* In the order of their wire columns. The times are running totals, in microseconds. */
enum {
    HOST_THREAD_CPU,
    HOST_RUN_QUEUE,
    HOST_THROTTLED,
    HOST_RESIDENT, /* in bytes */
    HOST_FIGURES,
};

/* A thread's running totals. Each is NaN if the system does not give it. */
typedef struct {
    double cpu_us;
    double kernel_us;
    double run_queue_us; /* without a wait that has not ended */
    double minor_faults;
    double major_faults;
    bool is_runnable; /* now: running, or waiting for a CPU */
} thread_totals;

/* Its files stay open, so that a reading is one system call for each. */
typedef struct {
    const char *root;
    uint32_t thread;
    int thread_file;
    int cgroup_file;
    int memory_file;
} host_probe;

/* The calling thread's number in the kernel, or 0. No lock, allocation or system call. */
uint32_t fwi_probe_this_thread(void);

/* `root` is where /proc and /sys are, which is "". It is borrowed. */
void fwi_probe_open(host_probe *probe, const char *root);
void fwi_probe_follow(host_probe *probe, uint32_t thread);
/* A figure that the system does not give is NaN. */
void fwi_probe_read(const host_probe *probe, double figures[HOST_FIGURES]);
/* Of the thread that it follows. This one also opens a file. */
thread_totals fwi_probe_read_thread(const host_probe *probe);
void fwi_probe_close(const host_probe *probe);

#endif
