#include "time_sums.h"

#include "alloc.h"

#include <string.h>

bool filter_takes(const sample_filter *filter, const profile_sample *sample) {
    return !sample->is_wait && sample->is_script == filter->of_scripts &&
           (filter->phase == ANY_PHASE || sample->phase == filter->phase ||
            sample->phase == NO_PHASE);
}

time_sums time_sums_new(const profile *samples) {
    return (time_sums){.samples = samples,
                       .by_function = alloc_zeroed(samples->function_count, sizeof(sampled_time)),
                       .by_place = alloc_zeroed(samples->place_count, sizeof(sampled_time)),
                       .seen_places = alloc_zeroed(samples->place_count, sizeof(size_t))};
}

void time_sums_free(time_sums *self) {
    free(self->by_function);
    free(self->by_place);
    free(self->seen_places);
    *self = (time_sums){0};
}

static void add_once(sampled_time *sum, const profile_sample *sample) {
    if (sum->last != sample) {
        *sum = (sampled_time){sum->us + sample->weight_us, sum->count + sample->count, sample};
    }
}

static void add_sample(time_sums *self, const profile_sample *sample, size_t depth) {
    add_once(&self->all, sample);
    add_once(&self->by_state[sample->state], sample);
    for (size_t i = 0; i < depth; i++) {
        size_t place = sample->places[i];
        if (!self->by_place[place].last) {
            self->seen_places[self->seen_count++] = place;
        }
        add_once(&self->by_place[place], sample);
        add_once(&self->by_function[self->samples->places[place].function], sample);
    }
}

void time_sums_of_frames(time_sums *self, const kept_frame *kept, size_t count,
                         const sample_filter *filter) {
    while (self->seen_count > 0) {
        size_t place = self->seen_places[--self->seen_count];
        self->by_place[place] = (sampled_time){0};
        self->by_function[self->samples->places[place].function] = (sampled_time){0};
    }
    memset(self->by_state, 0, sizeof self->by_state);
    self->all = (sampled_time){0};
    self->frames = (double)count;
    for (size_t i = 0; i < count; i++) {
        for (size_t n = 0; n < kept[i].sampled->sample_count; n++) {
            const profile_sample *sample = &kept[i].sampled->samples[n];
            if (filter_takes(filter, sample)) {
                add_sample(self, sample,
                           filter->trusts_unsure ? sample->depth : sample->sure_depth);
            }
        }
    }
}
