/* stack_probe.h where one thread can suspend another, as on Windows and Apple's systems.
 *
 * Every 4.6 ms it suspends the frame thread, copies its registers and stack, and resumes it. That
 * works alike whether the thread runs or waits, and a wait goes on to its own end. A sample stands
 * for the time since the one before.
 *
 * The probe has a thread of its own, which does nothing else. So it can have a high priority, and a
 * finer sleep than a condition variable gives on Windows. fwi_stack_probe_look only tells that
 * thread which one to follow.
 *
 * Windows cannot wait for a thread to end while the loader's lock is held. So closing waits only
 * for a sample in progress, and the thread frees the probe. */
#include "suspender.h"
#include "thread_probe.h"

#include <stdlib.h>

/* 15 ms has three samples. No usual frame rate is in step with it. */
#define INTERVAL_NS (4600 * NS_PER_US)
/* Two ticks of Windows' usual timer. A later sample knows nothing of most of the time before it. */
#define HEAVIEST_SAMPLE_NS (32 * NS_PER_MS)

struct stack_probe {
    thread_suspender *suspender;
    fwi_monitor *monitor;

    /* Under the monitor, which is held through each sample. */
    stack_sink *sink; /* null once closed */
    uint32_t wanted;
    bool is_refused;
};

static void take_sample(stack_probe *probe, uint64_t weight_ns) {
    if (!fwi_suspender_suspend(probe->suspender)) {
        return;
    }
    stack_copy *copy = probe->sink->begin(probe->sink, probe->wanted);
    if (copy) {
        copy->weight_ns = weight_ns < HEAVIEST_SAMPLE_NS ? weight_ns : HEAVIEST_SAMPLE_NS;
        copy->count = 1;
        fwi_suspender_copy(probe->suspender, copy);
        probe->sink->end(probe->sink, copy, true);
    }
    fwi_suspender_resume(probe->suspender);
}

static void free_probe(stack_probe *probe) {
    if (probe->suspender) {
        fwi_suspender_close(probe->suspender);
    }
    fwi_monitor_free(probe->monitor);
    free(probe);
}

static void run(void *argument) {
    stack_probe *probe = argument;
    uint32_t followed = 0;
    uint64_t sampled_ns = 0;
    fwi_suspender_hurry();
    fwi_lock(probe->monitor);
    while (probe->sink) {
        uint64_t now_ns = fwi_monotonic_ns();
        if (probe->wanted != followed) {
            followed = probe->wanted;
            probe->is_refused = !fwi_suspender_follow(probe->suspender, followed);
            sampled_ns = now_ns - INTERVAL_NS;
        }
        if (!followed) {
            fwi_wait_until(probe->monitor, now_ns + 60 * NS_PER_S);
            continue;
        }
        take_sample(probe, now_ns - sampled_ns);
        sampled_ns = now_ns;
        fwi_unlock(probe->monitor);
        /* A whole interval, so that the game gets it however long the sample took. */
        fwi_suspender_sleep(probe->suspender, INTERVAL_NS);
        fwi_lock(probe->monitor);
    }
    fwi_unlock(probe->monitor);
    free_probe(probe);
}

stack_probe *fwi_stack_probe_open(stack_sink *sink, const char **trouble) {
    stack_probe *probe = calloc(1, sizeof *probe);
    if (!probe) {
        return NULL;
    }
    probe->sink = sink;
    probe->monitor = fwi_monitor_new();
    probe->suspender = probe->monitor ? fwi_suspender_open(trouble) : NULL;
    fwi_thread *thread = probe->suspender ? fwi_thread_start(run, probe) : NULL;
    if (!thread) {
        free_probe(probe);
        return NULL;
    }
    fwi_thread_release(thread, false);
    return probe;
}

uint32_t fwi_stack_probe_admit_thread(void) {
    return fwi_probe_this_thread();
}

const char *fwi_stack_probe_look(stack_probe *probe, uint32_t thread, uint64_t now_ns) {
    (void)now_ns;
    fwi_lock(probe->monitor);
    probe->wanted = thread;
    fwi_notify_all(probe->monitor);
    bool is_refused = probe->is_refused;
    fwi_unlock(probe->monitor);
    return is_refused ? "No stacks: the system does not let the client suspend the frame thread."
                      : NULL;
}

void fwi_stack_probe_close(stack_probe *probe) {
    fwi_lock(probe->monitor);
    probe->sink = NULL;
    fwi_notify_all(probe->monitor);
    fwi_unlock(probe->monitor);
}
