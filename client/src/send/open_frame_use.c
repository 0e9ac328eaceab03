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
    bool still_waits = reading.is_runnable && self->last.is_runnable &&
                       reading.figures[TOTAL_CPU_US] == self->last.figures[TOTAL_CPU_US];
    self->waiting_ns = still_waits ? self->waiting_ns + now_ns - self->last_ns : 0;
    self->last = reading;
    self->last_ns = now_ns;

    const thread_totals *first = &self->first;
    uint64_t span_us = (now_ns - self->first_ns) / NS_PER_US,
             waiting_us = self->waiting_ns / NS_PER_US;
    self->use = (wire_thread_use){{
        [THREAD_SPAN_US] = isnan(reading.figures[TOTAL_CPU_US]) ? 0 : (double)span_us,
        [THREAD_CPU_US] = growth(first->figures[TOTAL_CPU_US], reading.figures[TOTAL_CPU_US]),
        [THREAD_KERNEL_US] =
            growth(first->figures[TOTAL_KERNEL_US], reading.figures[TOTAL_KERNEL_US]),
        [THREAD_RUN_QUEUE_US] =
            growth(first->figures[TOTAL_RUN_QUEUE_US], reading.figures[TOTAL_RUN_QUEUE_US]) +
            (double)waiting_us,
        [THREAD_MINOR_FAULTS] =
            growth(first->figures[TOTAL_MINOR_FAULTS], reading.figures[TOTAL_MINOR_FAULTS]),
        [THREAD_MAJOR_FAULTS] =
            growth(first->figures[TOTAL_MAJOR_FAULTS], reading.figures[TOTAL_MAJOR_FAULTS]),
    }};
}
