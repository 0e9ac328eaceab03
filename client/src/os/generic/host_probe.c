/* The host's figures outside Linux, which come to the resident size on Windows and Apple's systems.
 * Neither tells how long a thread waited to run, and its CPU time alone proves nothing. */
#include "host_probe.h"

#include "system_figures.h"

#include <math.h>

void fwi_probe_open(host_probe *probe, const char *root) {
    probe->root = root;
}

void fwi_probe_follow(host_probe *probe, uint32_t thread) {
    (void)probe, (void)thread;
}

void fwi_probe_read(const host_probe *probe, double figures[HOST_FIGURES]) {
    (void)probe;
    figures[HOST_THREAD_CPU] = figures[HOST_RUN_QUEUE] = figures[HOST_THROTTLED] = NAN;
    figures[HOST_RESIDENT] = fwi_resident_bytes();
}

void fwi_probe_close(const host_probe *probe) {
    (void)probe;
}
