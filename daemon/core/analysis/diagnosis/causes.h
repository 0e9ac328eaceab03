/* The collections in a run of frames, and the cause of any one frame's length. Start here. */
#ifndef FRAMEWATCH_CAUSES_H
#define FRAMEWATCH_CAUSES_H

#include "collections.h"

/* What a frame can be blamed on, each with the word that results give it. */
#define EACH_CAUSE(ROW)                                                                            \
    ROW(CAUSE_GC, "gc")                                                                            \
    ROW(CAUSE_RENDER, "render")                                                                    \
    ROW(CAUSE_LOGIC, "logic")                                                                      \
    ROW(CAUSE_PHYSICS, "physics")                                                                  \
    ROW(CAUSE_GPU, "gpu")                                                                          \
    ROW(CAUSE_IO, "io")                                                                            \
    ROW(CAUSE_STARVED, "starved")                                                                  \
    ROW(CAUSE_OTHER, "other")

#define CAUSE_CONSTANT(constant, word) constant,

typedef enum {
    EACH_CAUSE(CAUSE_CONSTANT)
    /* Their number. */
    CAUSE_COUNT,
    /* Only for a whole range. */
    CAUSE_NONE,
    CAUSE_MIXED,
} cause;

const char *cause_name(cause which);

/* Borrows its frames. */
typedef struct {
    workload load;
    heap_curve heap;
    collections collections;
    double *pause_us;   /* the collector's time in each row */
    double *starved_us; /* the wait for a CPU in each slow row; null without samples of the host */
} causes;

/* Takes time in proportion to the frames. */
causes causes_study(const frames *set, double budget_us);
void causes_free(causes *study);

typedef struct {
    cause cause;
    bool suspected;         /* gc, from allocation counts alone */
    double excess_us;       /* what the cause added to the frame */
    const frame_part *part; /* where that time showed */
    double part_us;
} blame;

/* Works for any row, slow or not. */
blame causes_blame(const causes *study, size_t row);

#endif
