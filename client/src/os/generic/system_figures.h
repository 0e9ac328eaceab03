/* The little that a system other than Linux tells. Each such system also has
 * fwi_probe_this_thread. */
#ifndef FRAMEWATCH_SYSTEM_FIGURES_H
#define FRAMEWATCH_SYSTEM_FIGURES_H

#include "device_probe.h"
#include "thread_probe.h"

/* NaN if unknown. */
double fwi_resident_bytes(void);
/* These two leave alone what they do not know. */
void fwi_read_thread_times(uint32_t thread, double figures[THREAD_TOTALS]);
void fwi_read_device_names(device_names *names);

#endif
