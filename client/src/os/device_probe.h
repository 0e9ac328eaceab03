/* What the system tells of the device: what it is, how hot it is and how fast it runs. A sensor may
 * be slow to answer, so only the sender calls these, and with no lock held. */
#ifndef FRAMEWATCH_DEVICE_PROBE_H
#define FRAMEWATCH_DEVICE_PROBE_H

#include <stdbool.h>
#include <stdint.h>

/* In the order of their wire columns. */
enum {
    DEVICE_CELSIUS,
    DEVICE_MHZ,
    DEVICE_FIGURES,
};

enum {
    DEVICE_TEXT_BYTES = 128,
};

/* Each is empty if unknown. */
typedef struct {
    char model[DEVICE_TEXT_BYTES];
    char cpu[DEVICE_TEXT_BYTES];
} device_names;

/* It keeps no file open. Zeros make a probe that finds nothing. */
typedef struct {
    const char *root;
    char temperature_file[DEVICE_TEXT_BYTES]; /* under the root, or empty */
    bool has_clock;
} device_probe;

/* `root` is where /proc and /sys are, which is "". It is borrowed. This reads no sensor. */
void fwi_device_find(device_probe *probe, const char *root, device_names *names);
/* Whole numbers, or NaN. The clock is that of the core that `thread` last ran on. */
void fwi_device_read(const device_probe *probe, uint32_t thread, double figures[DEVICE_FIGURES]);

#endif
