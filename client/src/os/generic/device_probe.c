/* The device outside Linux, which comes to its names on Windows and Apple's systems. Neither has a
 * public call that gives a game the temperature or the present clock. */
#include "system_figures.h"

#include <math.h>
#include <string.h>

void fwi_device_find(device_probe *probe, const char *root, device_names *names) {
    probe->root = root;
    memset(names, 0, sizeof *names);
    fwi_read_device_names(names);
}

void fwi_device_read(const device_probe *probe, uint32_t thread, double figures[DEVICE_FIGURES]) {
    (void)probe, (void)thread;
    figures[DEVICE_CELSIUS] = figures[DEVICE_MHZ] = NAN;
}
