/* A thread's figures outside Linux, which come to its CPU time on Windows and Apple's systems.
 * Their public calls count waits, switches and faults only for a whole process. */
#include "system_figures.h"

#include <math.h>
#include <stddef.h>

void fwi_thread_probe_follow(thread_probe *probe, const char *root, uint32_t thread) {
    (void)root;
    probe->thread = thread;
}

thread_totals fwi_thread_probe_read(const thread_probe *probe) {
    thread_totals totals = {0};
    for (size_t i = 0; i < THREAD_TOTALS; i++) {
        totals.figures[i] = NAN;
    }
    fwi_read_thread_times(probe->thread, totals.figures);
    return totals;
}
