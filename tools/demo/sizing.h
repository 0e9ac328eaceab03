/* Measures the machine at start-up, so that a scene takes about the same time on any. It goes by
 * the thread's CPU time, which other programs on a busy machine do not stretch. */
#ifndef FRAMEWATCH_DEMO_SIZING_H
#define FRAMEWATCH_DEMO_SIZING_H

#include <stddef.h>

/* The quickest of several runs of `work(amount)`, in milliseconds. Shared caches slow the others.
 */
double cpu_ms_of(void (*work)(size_t), size_t amount);

/* How much of each kind of work takes a millisecond. */
typedef struct {
    double pairs;
    double paths;
    double sprites;
} work_rates;

work_rates measure_rates(void);
size_t bodies_for_pairs(double pairs);

#endif
