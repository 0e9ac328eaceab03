/* How long the host kept each slow frame from running. A sample of the host covers several frames,
 * so its wait has to be shared out among them. */
#ifndef FRAMEWATCH_STARVATION_H
#define FRAMEWATCH_STARVATION_H

#include "causes.h"

/* For each row, and 0 in those on time. The caller frees it. Null without samples. The study needs
 * its pauses by now. */
double *starvation_estimate(const causes *study);

/* Whether that wait is most of what set the frame apart, and it would otherwise have been on time.
 */
bool starvation_explains(const workload *load, size_t row, double starved_us);

/* Totals of the samples; unknown where the system gave none. */
typedef struct {
    double running_us;
    double waiting_us;
    double throttled_us;
} host_totals;

host_totals host_totals_of(const frames *set, size_t first_row, size_t end_row);

#endif
