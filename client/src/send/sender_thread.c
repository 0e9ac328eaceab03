#include "sender_thread.h"

#include "sender.h"
#include "tick_clock.h"

#include <stdlib.h>

struct sender_thread {
    tick_rate rate;
    stack_sampler *sampler;    /* or null */
    const char *stack_trouble; /* the last that was told */
    sender sender;
};

sender_thread *fwi_sender_thread_new(client_control *control) {
    sender_thread *thread = calloc(1, sizeof *thread);
    if (thread) {
        thread->rate = fwi_rate_start(control->region->recorder.use_counter);
        sender_time now = {.ns = thread->rate.anchor.ns, .unix_us = fwi_unix_us()};
        fwi_sender_init(&thread->sender, control, now);
        fwi_link_prepare();
        if (control->settings.stacks) {
            thread->sampler = fwi_sampler_start(control->region, &thread->stack_trouble);
        }
    }
    return thread;
}

stack_sampler *fwi_sender_thread_sampler(const sender_thread *thread) {
    return thread->sampler;
}

void fwi_sender_thread_free(sender_thread *thread) {
    if (thread) {
        fwi_sampler_stop(thread->sampler);
        free(thread);
    }
}

/* The first reading waits until the rate is known, which takes a millisecond. */
static sender_time read_time(tick_rate *rate, client_control *control) {
    for (;;) {
        clock_reading now = fwi_clock_read(control->region->recorder.use_counter);
        fwi_rate_update(rate, now);
        if (rate->ns_per_tick > 0) {
            return (sender_time){now.ticks, now.ns, fwi_unix_us(), rate->ns_per_tick};
        }
        fwi_lock(control->monitor);
        fwi_wait_until(control->monitor, now.ns + NS_PER_MS);
        fwi_unlock(control->monitor);
    }
}

static void find_device(sender *self) {
    device_names names;
    fwi_device_find(&self->game.sampler.device, "", &names);
    fwi_lock(self->control->monitor);
    fwi_set_device(self->control->region, &names);
    fwi_unlock(self->control->monitor);
}

/* The tag is shown by every report on the session. */
static void tell_stack_trouble(sender_thread *thread, const char *trouble) {
    client_control *control = thread->sender.control;
    thread->stack_trouble = trouble;
    if (trouble) {
        fwi_lock(control->monitor);
        fwi_set_tag(control->region, "client_advice", trouble);
        fwi_unlock(control->monitor);
        fwi_log(control, FW_LOG_WARNING, "%s", trouble);
    }
}

static void gather_stacks(sender_thread *thread, ring_view ring) {
    if (!thread->sampler) {
        return;
    }
    const char *trouble =
        fwi_sampler_catch_up(thread->sampler, ring.head, thread->rate.ns_per_tick);
    if (trouble != thread->stack_trouble) {
        tell_stack_trouble(thread, trouble);
    }
}

void fwi_sender_thread_run(sender_thread *thread) {
    sender *self = &thread->sender;
    client_control *control = self->control;
    fwi_random(control->region->session.key, WIRE_KEY_BYTES);
    fwi_probe_open(&self->game.sampler.probe, "");
    /* The samples count from the first look, and starting nng takes a while. */
    game_snapshot seen = fwi_take_snapshot(control);
    sender_time now = read_time(&thread->rate, control);
    gather_stacks(thread, seen.ring);
    fwi_watch_look(&self->game, control, seen, now);
    find_device(self);
    tell_stack_trouble(thread, thread->stack_trouble);
    self->link = fwi_link_open(control);
    for (;;) {
        seen = fwi_take_snapshot(control);
        gather_stacks(thread, seen.ring);
        uint64_t wake_ns = fwi_sender_step(self, seen, read_time(&thread->rate, control));
        if (wake_ns == SENDER_FINISHED) {
            break;
        }
        fwi_lock(control->monitor);
        while (!control->wake && fwi_wait_until(control->monitor, wake_ns)) {
        }
        fwi_unlock(control->monitor);
    }
    fwi_sampler_stop(thread->sampler);
    thread->sampler = NULL;
    fwi_probe_close(&self->game.sampler.probe);
    fwi_meter_close(control->region);
    if (self->link) {
        fwi_link_close(self->link);
    }
}
