/* What the system tells of the game thread's time and of the process's memory. */
#ifndef FRAMEWATCH_HOST_PROBE_H
#define FRAMEWATCH_HOST_PROBE_H

#include <stdint.h>

/* In the order of their wire columns. The times are running totals, in microseconds. */
enum {
    HOST_THREAD_CPU,
    HOST_RUN_QUEUE,
    HOST_THROTTLED,
    HOST_RESIDENT, /* in bytes */
    HOST_FIGURES,
};

/* Its files stay open, so that a reading is one system call for each. */
typedef struct {
    const char *root;
    int thread_file;
    int cgroup_file;
    int memory_file;
} host_probe;

/* `root` is where /proc and /sys are, which is "". It is borrowed. */
void fwi_probe_open(host_probe *probe, const char *root);
void fwi_probe_follow(host_probe *probe, uint32_t thread);
/* A figure that the system does not give is NaN. */
void fwi_probe_read(const host_probe *probe, double figures[HOST_FIGURES]);
void fwi_probe_close(const host_probe *probe);

#endif
