#include "hang_stack.h"

#include "stack_wording.h"

enum {
    TEXT_CALLS = 12,
};

/* A script's profiler cannot tell that the thread is blocked, so machine code's samples decide. */
static sample_state commonest_state(const profile_frame *frame) {
    double us[2][SAMPLE_STATES] = {{0}};
    bool has_only_scripts = true;
    for (size_t i = 0; i < frame->sample_count; i++) {
        const profile_sample *sample = &frame->samples[i];
        us[sample->is_script][sample->state] += sample->weight_us;
        has_only_scripts &= sample->is_script;
    }
    sample_state most = SAMPLE_RUNNING;
    for (sample_state state = 0; state < SAMPLE_STATES; state++) {
        most = us[has_only_scripts][state] > us[has_only_scripts][most] ? state : most;
    }
    return most;
}

hang_stack hang_stack_read(const source_info *info, source *names) {
    hang_stack self = {.samples = profile_read_hang(info, names), .state = SAMPLE_STATES};
    if (self.samples.frame_count > 0) {
        self.typical = profile_typical_sample(&self.samples, self.samples.frames);
        self.state = self.typical ? commonest_state(self.samples.frames) : SAMPLE_STATES;
    }
    return self;
}

void hang_stack_free(hang_stack *self) {
    profile_free(&self->samples);
    self->typical = NULL;
}

void hang_stack_say(const hang_stack *self, buffer *out) {
    const char *blocked = stack_say_blocked(self->state);
    size_t place = profile_own_place(&self->samples, self->typical);
    buffer_add_text(out, blocked ? blocked : "spinning");
    if (place != NO_PLACE || self->typical->sure_depth > 0) {
        buffer_add_text(out, self->state == SAMPLE_ON_POLL ? " from " : " in ");
        stack_say_place(&self->samples, place != NO_PLACE ? place : self->typical->places[0], out);
    }
}

void hang_stack_say_remedy(const hang_stack *self, thread_state state, const char *general,
                           const dialect *speak, buffer *out) {
    size_t place = self->typical ? profile_own_place(&self->samples, self->typical) : NO_PLACE;
    if (place == NO_PLACE || (state != THREAD_RUNNING && state != THREAD_BLOCKED)) {
        buffer_add_text(out, general);
        if (!self->typical && speak->stacks && state != THREAD_STARVED) {
            buffer_printf(out, " To have the stack of the next hang, %s.", speak->stacks);
        }
        return;
    }
    buffer function = {0};
    stack_say_function(&self->samples, place, &function);
    stack_say_missing_names(&self->samples, place, out);
    buffer_add_text(out, out->length > 0 ? " " : "");
    if (self->state == SAMPLE_RUNNING) {
        buffer_printf(out,
                      "Look in %s and its callers for a loop that does not end, or for work that "
                      "has grown without bound.",
                      function.bytes);
    } else if (self->state == SAMPLE_ON_LOCK) {
        buffer_printf(out,
                      "Find the thread that %s waits for. If that one waits in turn for a lock "
                      "that the frame thread holds, take the two locks in one order.",
                      function.bytes);
    } else {
        buffer_printf(out, "Find what %s waits for, and give the wait a limit.", function.bytes);
    }
    buffer_free(&function);
}

value hang_stack_value(const hang_stack *self, report *parent) {
    if (!self->typical) {
        return value_unknown();
    }
    report *holder = report_child(parent);
    value_list *calls = report_list(holder, NULL, NULL);
    for (size_t depth = 0; depth < self->typical->depth; depth++) {
        report *call = report_child(holder);
        stack_describe_place(&self->samples, self->typical->places[depth], call);
        report_field(call, "unsure", NULL, value_flag(depth >= self->typical->sure_depth));
        list_add(calls, value_report(call));
    }
    return value_of_list(calls);
}

void hang_stack_show(const hang_stack *self, const char *label, report *out) {
    value_list *lines = report_list(out, NULL, label);
    size_t depth = self->typical ? self->typical->depth : 0;
    for (size_t i = 0; i < depth && i < TEXT_CALLS; i++) {
        buffer line = {0};
        stack_say_place(&self->samples, self->typical->places[i], &line);
        buffer_add_text(&line, i >= self->typical->sure_depth ? ", perhaps" : "");
        list_add(lines, value_text(line.bytes));
        buffer_free(&line);
    }
    if (depth > TEXT_CALLS) {
        list_add(lines, value_text(phrase_of("... and %zu more", depth - TEXT_CALLS).text));
    }
}
