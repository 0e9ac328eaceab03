/* What the benchmarks share. To add one, write a file, declare it here and give it a row in main.c.
 * They start daemons with the tests' harness, whose failures end the program. */
#ifndef FRAMEWATCH_BENCH_H
#define FRAMEWATCH_BENCH_H

#include "harness.h"

#include <stdio.h>
#include <time.h>

void bench_absent(void);
void bench_cells(void);
void bench_clock(void);
void bench_compare(void);
void bench_files(void);
void bench_diagnose(void);
void bench_frame(void);
void bench_sender(void);
void bench_soak(void);

/* Prints a figure beside its target. A miss makes the program's exit status 1. */
void target_at_most(const char *what, double figure, double most);
bool targets_were_met(void);

typedef struct {
    double mean;
    double p25;
    double median;
    double p75;
    double p999;
    double max;
} spread;

/* Leaves the samples in their order. */
spread spread_of(const double *samples, size_t count);
/* Of each sample divided by the one that was taken beside it. */
spread spread_of_ratios(const double *samples, const double *beside, size_t count);

double clock_ns(clockid_t clock);
void sleep_until_ns(double monotonic_ns);
double resident_bytes(pid_t process);

#endif
