/* system_figures.h on a POSIX system that the client knows no more of. */
#include "system_figures.h"

#include <math.h>

uint32_t fwi_probe_this_thread(void) {
    return 0;
}

double fwi_resident_bytes(void) {
    return NAN;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): other systems fill it */
void fwi_read_thread_times(uint32_t thread, double figures[THREAD_TOTALS]) {
    (void)thread, (void)figures;
}

void fwi_read_device_names(device_names *names) {
    (void)names;
}
