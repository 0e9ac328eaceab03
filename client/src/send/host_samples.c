#include "host_samples.h"

#include <assert.h>
#include <math.h>
#include <string.h>

/* A little under the usual interval, so that each batch has a sample and a reply brings none. */
#define SAMPLE_NS (WIRE_DEFAULT_INTERVAL_MS * NS_PER_MS * 9 / 10)

static host_sample read_sample(host_sampler *sampler, const host_moment *moment) {
    host_sample sample = {.frame = moment->finished_frames - 1};
    fwi_probe_read(&sampler->probe, sample.figures);
    for (size_t i = 0; i < HOST_RESIDENT; i++) {
        double us = sample.figures[i] - sampler->totals[i];
        sampler->totals[i] = sample.figures[i];
        sample.figures[i] = us >= 0 && us <= (double)WIRE_MAX_DURATION_US ? us : NAN;
    }
    sampler->read_ns = moment->now_ns;
    return sample;
}

void fwi_samples_look(host_sampler *sampler, host_samples *samples, const host_moment *moment) {
    bool new_thread = moment->thread != sampler->thread;
    if (new_thread) {
        sampler->thread = moment->thread;
        fwi_probe_follow(&sampler->probe, moment->thread);
    }
    bool due = moment->now_ns - sampler->read_ns >= SAMPLE_NS;
    if (new_thread || (!moment->measuring && (due || moment->progressed))) {
        read_sample(sampler, moment);
    } else if (moment->progressed && (due || moment->awaited) &&
               samples->count < MOST_HOST_SAMPLES) {
        assert(moment->finished_frames > 0);
        samples->items[samples->count++] = read_sample(sampler, moment);
    }
}

void fwi_samples_forget_before(host_samples *samples, uint64_t frame) {
    uint32_t gone = 0;
    while (gone < samples->count && samples->items[gone].frame < frame) {
        gone++;
    }
    samples->count -= gone;
    memmove(samples->items, samples->items + gone, samples->count * sizeof *samples->items);
}
