/* The sender's samples of the host. Each belongs to the last frame that had finished when it was
 * taken, and is kept until the daemon has that frame. */
#ifndef FRAMEWATCH_HOST_SAMPLES_H
#define FRAMEWATCH_HOST_SAMPLES_H

#include "region.h"

typedef struct {
    host_probe probe;
    uint32_t thread;
    uint64_t read_ns;
    double totals[HOST_FIGURES];
    device_probe device;
    uint64_t device_due_ns;
} host_sampler;

/* What the sender saw when it looked. */
typedef struct {
    uint64_t now_ns;
    uint64_t finished_frames;
    uint32_t thread;
    bool measuring;  /* the time since the last look lies in kept frames, on the real clock */
    bool progressed; /* a frame has finished since then, so no batch has carried it */
    bool awaited;    /* by a flush, so there may be no later look */
} host_moment;

/* Takes a sample if one is due. */
void fwi_samples_look(host_sampler *sampler, host_samples *samples, const host_moment *moment);
void fwi_samples_forget_before(host_samples *samples, uint64_t frame);

#endif
