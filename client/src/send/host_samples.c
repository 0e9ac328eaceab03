#include "host_samples.h"

#include <assert.h>
#include <math.h>
#include <string.h>

/* A little under the usual interval, so that each batch has a sample and a reply brings none. */
#define SAMPLE_NS (WIRE_DEFAULT_INTERVAL_MS * NS_PER_MS * 9 / 10)

/* Heat builds over minutes, and each reading adds two columns to its batch. */
#define DEVICE_SAMPLE_NS (4 * NS_PER_S)
/* A slow sensor holds up sending, so it gets a rest of this many times its reading, up to a limit.
 */
#define DEVICE_REST_FACTOR 1000
#define LONGEST_DEVICE_REST_NS (60 * NS_PER_S)

static void read_device(host_sampler *sampler, uint64_t now_ns, double figures[DEVICE_FIGURES]) {
    if (now_ns < sampler->device_due_ns) {
        figures[DEVICE_CELSIUS] = figures[DEVICE_MHZ] = NAN;
        return;
    }
    uint64_t start_ns = fwi_monotonic_ns();
    fwi_device_read(&sampler->device, sampler->thread, figures);
    uint64_t rest_ns = DEVICE_SAMPLE_NS + DEVICE_REST_FACTOR * (fwi_monotonic_ns() - start_ns);
    sampler->device_due_ns =
        now_ns + (rest_ns < LONGEST_DEVICE_REST_NS ? rest_ns : LONGEST_DEVICE_REST_NS);
}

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
        host_sample sample = read_sample(sampler, moment);
        read_device(sampler, moment->now_ns, sample.device);
        samples->items[samples->count++] = sample;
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
