#include "open_frame_use.h"

#include "os.h"

#include <math.h>

/* A total that fell is another thread's, which took over the number. */
static double growth(double first, double last) {
    return last >= first ? last - first : NAN;
}

void fwi_open_frame_add(open_frame_use *self, thread_totals reading, uint64_t now_ns) {
    if (!self->has_begun) {
        *self = (open_frame_use){
            .has_begun = true, .first_ns = now_ns, .last_ns = now_ns, .first = reading};
    }
    /* A wait for a CPU is counted when it ends, so a thread that never gets one would seem blocked.
     */
    bool still_waits =
        reading.is_runnable && self->last.is_runnable && reading.cpu_us == self->last.cpu_us;
    self->waiting_ns = still_waits ? self->waiting_ns + now_ns - self->last_ns : 0;
    self->last = reading;
    self->last_ns = now_ns;

    const thread_totals *first = &self->first;
    uint64_t span_us = (now_ns - self->first_ns) / NS_PER_US,
             waiting_us = self->waiting_ns / NS_PER_US;
    self->use = (wire_thread_use){{
        [THREAD_SPAN_US] = isnan(reading.cpu_us) ? 0 : (double)span_us,
        [THREAD_CPU_US] = growth(first->cpu_us, reading.cpu_us),
        [THREAD_KERNEL_US] = growth(first->kernel_us, reading.kernel_us),
        [THREAD_RUN_QUEUE_US] =
            growth(first->run_queue_us, reading.run_queue_us) + (double)waiting_us,
        [THREAD_MINOR_FAULTS] = growth(first->minor_faults, reading.minor_faults),
        [THREAD_MAJOR_FAULTS] = growth(first->major_faults, reading.major_faults),
    }};
}
