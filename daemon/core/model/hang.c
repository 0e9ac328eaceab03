/* A hang's state comes from the frame thread's counters over the measured span, say 4 s.
 *
 * 1. The time that is neither CPU time nor a wait for a CPU is blocked time. With 2 s or more of it
 *    the thread was blocked, or paging if there were enough reads from disk to fill that time.
 * 2. Otherwise it wanted a CPU for most of the span. It was starved only if the CPU time that it
 * got fits a frame's budget: a busy host does not excuse an endless loop.
 * 3. Otherwise it was running, or paging if most of that was the kernel serving page faults.
 *
 * A hang that changes its nature, such as a long loop and then a deadlock, gets the longer part's
 * state. A loop that sleeps between polls is blocked. */
#include "hang.h"

#include "value.h"

#include <math.h>

double hang_blocked_us(const session_hang *hang) {
    const double *used = hang->thread.figures;
    return used[THREAD_SPAN_US] - used[THREAD_CPU_US] - used[THREAD_RUN_QUEUE_US];
}

/* A comparison with an unknown figure is false. */
thread_state hang_state_of(const session_hang *hang, double budget_us) {
    const double *used = hang->thread.figures;
    double half_us = used[THREAD_SPAN_US] / 2, blocked_us = hang_blocked_us(hang);
    double cpu_us = used[THREAD_CPU_US], kernel_us = used[THREAD_KERNEL_US];
    if (half_us == 0 || (isnan(blocked_us) && !(cpu_us > half_us))) {
        return THREAD_UNKNOWN;
    }
    if (blocked_us >= half_us) {
        bool reads = used[THREAD_MAJOR_FAULTS] * SLOWEST_MAJOR_FAULT_US >= blocked_us;
        return reads ? THREAD_PAGING : THREAD_BLOCKED;
    }
    if (cpu_us <= budget_us && used[THREAD_RUN_QUEUE_US] > cpu_us) {
        return THREAD_STARVED;
    }
    double faults = used[THREAD_MINOR_FAULTS] + used[THREAD_MAJOR_FAULTS];
    bool pages = kernel_us > cpu_us / 2 && faults * SLOWEST_MINOR_FAULT_US >= kernel_us;
    return pages ? THREAD_PAGING : THREAD_RUNNING;
}

phrase hang_phrase(const session_hang *hang) {
    return phrase_of("hung%s%s%s for at least %s", hang->loading ? " while loading" : "",
                     hang->phase[0] ? " in " : "", hang->phase[0] ? quote(hang->phase).text : "",
                     value_phrase(value_seconds((double)hang->length_us)).text);
}
