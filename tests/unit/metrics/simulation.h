/* Seeded runs, drawn in blocks from the recorded traces, and what `compare` makes of them. The
 * quick test and the benchmark share this. */
#ifndef FRAMEWATCH_SIMULATION_H
#define FRAMEWATCH_SIMULATION_H

#include "comparison.h"
#include "source.h"

enum {
    RUN_FRAMES = 18000,
    DRAWN_BLOCK_FRAMES = 60,
    STEADY_TRACES = 15, /* those whose load does not ramp */
    RUNS_IN_CELL = 3,
};

typedef struct {
    phrase name;
    frames recorded;
    double budget_us;
    bool is_healthy;
} trace;

/* With `bare`, a trace has only its frame times and the default budget. */
void traces_load(trace traces[STEADY_TRACES], bool bare);
void traces_free(trace traces[STEADY_TRACES]);

typedef struct {
    double slowdown;    /* of every duration: 0.1 for 10% */
    double hitch_share; /* of the frames */
    double run_noise;   /* the standard deviation of each run's own slowdown */
} mishap;

/* A side of `count` runs. */
run_group simulate_runs(const trace *from, mishap added, size_t count, uint64_t *seed);

/* Percentages of comparisons of one run with one that are called a regression. */
typedef struct {
    double same;
    double slower;   /* by 10% */
    double hitching; /* in 1% of frames; unknown unless the trace is healthy */
} regression_rates;

/* Draws `count` runs of each kind, and sets each against `partners` of as many plain runs. */
regression_rates simulate_comparisons(const trace *from, size_t count, size_t partners,
                                      uint64_t *seed);

/* Whether cells of these sides are a regression, in any cell or over all. */
bool cells_regress(const run_group *base, const run_group *changed, size_t count);

#endif
