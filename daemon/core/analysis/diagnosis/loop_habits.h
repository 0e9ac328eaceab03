/* How a loop usually spends the time between its frames' work: asleep, spinning, or not at all.
 * That wait is no part of a slow frame's trouble, so it has to be told from blocking and from
 * running. */
#ifndef FRAMEWATCH_LOOP_HABITS_H
#define FRAMEWATCH_LOOP_HABITS_H

#include "workload.h"

/* In budgets. A frame this near a whole number of them ended on a refresh, and work this near one
 * can miss it. */
#define REFRESH_MARGIN 0.1

typedef struct {
    double period_us;      /* the length of a good frame */
    double usual_cpu_us;   /* the CPU time of such a frame's own work; 0 if nothing shows it */
    double usual_sleep_us; /* the time for which it is blocked; or unknown */
    bool marks_wait;       /* with an idle phase or its busy time */
    bool spins;            /* a good frame never blocks, so any wait in it is on the CPU */
    bool rounds_up;        /* a late frame waits for the next refresh */
} loop_habits;

loop_habits loop_habits_of(const workload *load);

/* The most of this frame that can have been the loop's wait for its next one. */
double loop_own_wait_us(const loop_habits *habits, const workload *load, size_t row);
/* The same, if the frame missed a refresh and waited for a later one. Otherwise 0. */
double loop_refresh_wait_us(const loop_habits *habits, const workload *load, size_t row);

#endif
