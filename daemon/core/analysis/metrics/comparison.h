/* Which changes between groups of runs are real. docs/comparing.md explains the method. */
#ifndef FRAMEWATCH_COMPARISON_H
#define FRAMEWATCH_COMPARISON_H

#include "run_group.h"

/* The chance that a comparison of equals is called a regression, over all its gates and pairs. */
#define FALSE_ALARM_RATE 0.05
/* Half of a 10% slowdown, so that one is caught even where chance hides part of it. */
#define DEFAULT_THRESHOLD 0.05

typedef enum {
    VERDICT_UNKNOWN,
    VERDICT_SAME,
    VERDICT_BETTER,
    VERDICT_WORSE,
} verdict;

/* What is uncertain about a difference, in standard errors. */
typedef struct {
    double below, above; /* from the frames within runs, which may lean to one side */
    size_t block_degrees;
    double between; /* what the differences between runs add to that */
    size_t run_degrees;
} uncertainty;

/* A figure that only one side has is unknown on the other, and so is its interval. */
typedef struct {
    const figure *figure;
    bool gates;
    double base, changed; /* means over the runs */
    uncertainty spread;
    double low, high;  /* the interval of changed - base */
    double detectable; /* the least worsening that would count, as a share of the base */
    verdict verdict;
} change;

/* Set the two groups, which it borrows, and zero the rest. */
typedef struct {
    const run_group *base, *changed;
    change *changes; /* by topic */
    size_t change_count;
    /* Worse if a gate is; unknown if no gate could rule out a large regression. */
    verdict verdict;
    double detectable; /* by its sharpest gate */
} pairing;

/* Judges all the pairs as one family. `threshold` is the least change that counts, as a share.
 * With `overall`, the pairs are cells of one comparison: they share what their runs show of noise,
 * and `overall` gets their average, which is judged too. It has no groups. */
void pairings_judge(pairing *pairs, size_t count, double threshold, pairing *overall);
void pairing_free(pairing *self);
/* Null if neither side has the metric. */
const change *pairing_find(const pairing *self, const char *name);

#endif
