#include "sampler.h"

#include "keeper.h"

#include <stdlib.h>

/* In a pause, the sender wakes the sampler as the game resumes. */
#define PAUSED_LOOK_NS NS_PER_S
/* The sampler may be stuck behind the system's loader, and the frames must still go out. */
#define PATIENCE_NS (200 * NS_PER_MS)

static const char NO_ROOM[] = "No stacks: there is no memory or thread for them.";

struct stack_sampler {
    fwi_monitor *monitor;
    fwi_thread *thread;
    stack_probe *probe; /* or null, which leaves only scripts' samples */

    /* Under the monitor. */
    bool wake, stopping, is_paused;
    const char *trouble;
    sample_keeper keeper;

    copy_pool pool;
};

static bool has_samples(const stack_sampler *self) {
    return self->probe || PEEK(self->pool.has_scripts);
}

static void keep_samples(stack_sampler *self) {
    keeper_view view;
    fwi_keeper_view(&self->keeper, &view);
    self->pool.era = self->probe ? fwi_unwinder_refresh(self->keeper.unwinder) : 0;
    fwi_lock(self->monitor);
    if (!has_samples(self)) {
        self->keeper.position = view.head;
        self->keeper.whole_from = view.finished_frames + 1;
    } else if (self->keeper.ns_per_tick > 0) {
        fwi_keeper_step(&self->keeper, &view);
    }
    fwi_notify_all(self->monitor);
    fwi_unlock(self->monitor);
}

static void run(void *argument) {
    stack_sampler *self = argument;
    frame_recorder *recorder = &self->keeper.region->recorder;
    uint32_t followed = 0;
    uint64_t look_ns = 0;
    for (bool stopping = false; !stopping;) {
        uint64_t now_ns = fwi_monotonic_ns();
        uint32_t state = recorder->state;
        uint32_t thread = state & STATE_NO_OPEN_FRAME ? 0 : PEEK(recorder->kernel_thread);
        const char *trouble = NULL;
        /* A wake from the sender comes at a set point of the game's own rhythm, so it is no look.
         */
        if (now_ns >= look_ns) {
            trouble = self->probe ? fwi_stack_probe_look(self->probe, thread, now_ns) : NULL;
            look_ns = (now_ns - look_ns < STACK_LOOK_NS ? look_ns : now_ns) + STACK_LOOK_NS;
            if (thread != followed) {
                followed = thread;
                self->keeper.whole_from = recorder->number + 1;
            }
        }
        keep_samples(self);

        fwi_lock(self->monitor);
        self->trouble = trouble ? trouble : self->trouble;
        self->is_paused = recorder->state & STATE_PAUSED && !followed;
        uint64_t wake_ns =
            self->is_paused || !has_samples(self) ? now_ns + PAUSED_LOOK_NS : look_ns;
        while (!self->wake && fwi_wait_until(self->monitor, wake_ns)) {
        }
        self->wake = false;
        stopping = self->stopping;
        fwi_unlock(self->monitor);
    }
}

static void wake_sampler(stack_sampler *self) {
    self->wake = true;
    fwi_notify_all(self->monitor);
}

const char *fwi_sampler_catch_up(stack_sampler *self, uint64_t head, double ns_per_tick) {
    sample_keeper *keeper = &self->keeper;
    record_region *region = keeper->region;
    uint64_t deadline_ns = fwi_monotonic_ns() + PATIENCE_NS;
    region->stacks.ring.tail = region->delivered.stack_position;
    fwi_lock(self->monitor);
    keeper->ns_per_tick = ns_per_tick;
    bool has_frame = !(region->recorder.state & STATE_NO_OPEN_FRAME);
    if (keeper->position < head || (self->is_paused && !(region->recorder.state & STATE_PAUSED))) {
        wake_sampler(self);
    }
    while (keeper->position < head && fwi_wait_until(self->monitor, deadline_ns)) {
    }
    /* The sender may now free that part of the ring, so the keeper must not read it. */
    if (keeper->position < head) {
        keeper->position = head;
    }
    kept_samples *open = &region->stacks.open;
    open->count = has_frame && keeper->frame == region->recorder.number ? keeper->report.count : 0;
    memcpy(open->items, keeper->report.items, open->count * sizeof *open->items);
    const char *trouble = self->trouble;
    if (keeper->lacks_room) {
        trouble = "Some stacks lack names: they have passed through over 255 libraries.";
    } else if (keeper->lacks_function_room) {
        trouble = "Some stacks lack names: they have passed through about 4,000 script functions.";
    } else if (!self->probe && has_samples(self)) {
        trouble =
            "Only the scripts' stacks are sampled, since those of machine code cannot be here.";
    }
    fwi_unlock(self->monitor);
    return trouble;
}

stack_sampler *fwi_sampler_start(record_region *region, const char **trouble) {
    *trouble = NO_ROOM;
    stack_sampler *self = calloc(1, sizeof *self);
    if (!self) {
        return NULL;
    }
    region->stacks.ring.mask = STACK_RING_WORDS - 1;
    fwi_pool_init(&self->pool, &region->recorder);
    self->keeper.region = region;
    self->keeper.pool = &self->pool;
    self->monitor = fwi_monitor_new();
    self->keeper.unwinder = self->monitor ? fwi_unwinder_open(trouble) : NULL;
    self->probe = self->keeper.unwinder ? fwi_stack_probe_open(&self->pool.sink, trouble) : NULL;
    self->trouble = *trouble = self->probe ? NULL : *trouble;
    self->thread = self->monitor ? fwi_thread_start(run, self) : NULL;
    if (!self->thread) {
        *trouble = NO_ROOM;
        fwi_sampler_stop(self);
        return NULL;
    }
    region->recorder.is_sampled = true;
    return self;
}

void fwi_sampler_add_script(stack_sampler *self, const char *stack, uint64_t ns, uint32_t samples) {
    fwi_pool_add_script(&self->pool, stack, ns, samples);
}

void fwi_sampler_stop(stack_sampler *self) {
    if (!self) {
        return;
    }
    if (self->thread) {
        fwi_lock(self->monitor);
        self->stopping = true;
        wake_sampler(self);
        fwi_unlock(self->monitor);
        fwi_thread_release(self->thread, true);
    }
    if (self->probe) {
        fwi_stack_probe_close(self->probe);
    }
    if (self->keeper.unwinder) {
        fwi_unwinder_close(self->keeper.unwinder);
    }
    fwi_monitor_free(self->monitor);
    free(self);
}
