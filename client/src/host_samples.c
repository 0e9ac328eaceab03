#include "host_samples.h"

#include "platform.h"
#include "wire_limits.h"

#include <math.h>
#include <string.h>

/* A little under the usual interval, so that each batch has a sample and a reply brings none. */
#define SAMPLE_NS (WIRE_DEFAULT_INTERVAL_MS * NS_PER_MS * 9 / 10)

static host_sample read_sample(host_samples *samples, const host_moment *moment) {
    host_sample sample = {.frame = moment->finished_frames - 1};
    fwi_probe_read(&samples->probe, sample.figures);
    for (size_t i = 0; i < HOST_RESIDENT; i++) {
        double us = sample.figures[i] - samples->totals[i];
        samples->totals[i] = sample.figures[i];
        sample.figures[i] = us >= 0 && us <= (double)WIRE_MAX_DURATION_US ? us : NAN;
    }
    samples->read_ns = moment->now_ns;
    return sample;
}

void fwi_samples_look(host_samples *samples, const host_moment *moment) {
    bool new_thread = moment->thread != samples->thread;
    if (new_thread) {
        samples->thread = moment->thread;
        fwi_probe_follow(&samples->probe, moment->thread);
    }
    bool due = moment->now_ns - samples->read_ns >= SAMPLE_NS;
    if (new_thread || (!moment->measuring && (due || moment->progressed))) {
        read_sample(samples, moment);
    } else if (moment->progressed && (due || moment->awaited) &&
               samples->count < MOST_HOST_SAMPLES) {
        samples->items[samples->count++] = read_sample(samples, moment);
    }
}

void fwi_samples_forget_before(host_samples *samples, uint64_t frame) {
    size_t gone = 0;
    while (gone < samples->count && samples->items[gone].frame < frame) {
        gone++;
    }
    samples->count -= gone;
    memmove(samples->items, samples->items + gone, samples->count * sizeof *samples->items);
}
