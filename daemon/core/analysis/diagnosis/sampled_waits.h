/* How long the host kept a slow frame from running, where the client did not read that frame. A
 * sample of the host covers several frames, so its wait has to be shared out among them. */
#ifndef FRAMEWATCH_SAMPLED_WAITS_H
#define FRAMEWATCH_SAMPLED_WAITS_H

#include "collections.h"
#include "loop_habits.h"

/* The samples that show a wait for a CPU, or null. */
const double *host_sampled_waits(const frames *set);

typedef struct {
    const workload *load;
    const loop_habits *habits;
    const collections *collections;
    const double *pause_us;
    /* These are filled in for the slow rows with no reading. The others have their wait already. */
    double *waited_us;
    double *least_blocked_us;
    double *extra_cpu_us; /* beyond a usual frame's */
} sample_sharing;

void host_share_samples(const sample_sharing *sharing);

/* Totals of the samples; unknown where the system gave none. */
typedef struct {
    double running_us;
    double waiting_us;
    double throttled_us;
} host_totals;

host_totals host_totals_of(const frames *set, size_t first_row, size_t end_row);

#endif
