#include "stack_study.h"

#include "alloc.h"
#include "frame_wait.h"

enum {
    /* With fewer, a function that runs in every frame may have no sample in any of them. */
    LEAST_USUAL_FRAMES = 5,
    /* Two samples more than usual, of 4 ms each, can be chance. */
    LEAST_OVERWORK_US = 10000,
};

static double running_us(const profile_frame *sampled) {
    double us[2] = {0, 0}; /* in machine code, and in scripts */
    for (size_t i = 0; i < sampled->sample_count; i++) {
        const profile_sample *sample = &sampled->samples[i];
        us[sample->is_script] += sample->state == SAMPLE_RUNNING ? sample->weight_us : 0;
    }
    return fmax(us[0], us[1]);
}

bool stack_study_is_overworked(const stack_study *self, const profile_frame *sampled) {
    return running_us(sampled) > self->overworked_us;
}

/* Overworked frames may outnumber the others, so the measure is the lower quartile. */
static void leave_out_overworked(stack_study *self) {
    double *us = alloc_zeroed(self->usual_count, sizeof *us);
    for (size_t i = 0; i < self->usual_count; i++) {
        us[i] = running_us(self->usual[i].sampled);
    }
    double quartile_us = percentile_of(us, self->usual_count, 25);
    free(us);
    self->overworked_us = quartile_us + fmax(quartile_us / 2, LEAST_OVERWORK_US);
    size_t count = 0;
    for (size_t i = 0; i < self->usual_count; i++) {
        if (!stack_study_is_overworked(self, self->usual[i].sampled)) {
            self->usual[count++] = self->usual[i];
        }
    }
    self->usual_count = count;
}

static bool has_usual_length(const stack_study *self, size_t row) {
    const workload *load = self->load;
    if (row < load->first_play_row) {
        return false;
    }
    double frame_us = load->set->frame_us[row];
    return load->always_slow ? frame_us <= SPIKE_FACTOR * load->usual_frame_us
                             : frame_us <= KEPT_BLINDLY_BUDGETS * load->pacing.budget_us &&
                                   !workload_is_slow(load, row);
}

stack_study stack_study_make(const workload *load, source *from) {
    const frames *set = load->set;
    stack_study self = {.load = load, .overworked_us = INFINITY};
    if (set->count == 0 || set->events[EVENT_SAMPLES].count == 0) {
        return self;
    }
    self.profile = profile_read(&set->events[EVENT_SAMPLES], &from->info, from);
    for (size_t i = 0; i < self.profile.frame_count; i++) {
        const profile_frame *sampled = &self.profile.frames[i];
        size_t row = frames_row_of(set, sampled->number);
        if (row < set->count && set->number[row] == sampled->number &&
            has_usual_length(&self, row)) {
            APPEND(self.usual, self.usual_count, (kept_frame){row, sampled});
        }
    }
    if (self.usual_count > 0) {
        leave_out_overworked(&self);
    }
    frame_wait_mark(&self);
    return self;
}

void stack_study_free(stack_study *self) {
    profile_free(&self->profile);
    free(self->usual);
    *self = (stack_study){0};
}

kept_frame *stack_study_kept(const stack_study *self, const size_t *rows, size_t row_count,
                             size_t *count) {
    kept_frame *kept = NULL;
    *count = 0;
    for (size_t i = 0; i < row_count && stack_study_has_samples(self); i++) {
        const profile_frame *sampled =
            profile_frame_numbered(&self->profile, self->load->set->number[rows[i]]);
        if (sampled) {
            APPEND(kept, *count, (kept_frame){rows[i], sampled});
        }
    }
    return kept;
}

baseline_kind stack_study_baseline(const stack_study *self, const kept_frame *slow, size_t count) {
    size_t ordinary = 0;
    for (size_t i = 0; i < count && self->load->always_slow; i++) {
        ordinary += has_usual_length(self, slow[i].row);
    }
    return 2 * ordinary > count                      ? AGAINST_NOTHING
           : self->usual_count >= LEAST_USUAL_FRAMES ? AGAINST_USUAL
                                                     : AGAINST_LENGTH;
}
