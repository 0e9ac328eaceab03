#include "bench.h"

static bool missed;

void target_at_most(const char *what, double figure, double most) {
    bool met = figure <= most;
    missed |= !met;
    printf("%s: %.4g (target: at most %g, %s)\n", what, figure, most, met ? "met" : "MISSED");
}

bool targets_were_met(void) {
    return !missed;
}

static int ascending(const void *one, const void *other) {
    double left = *(const double *)one, right = *(const double *)other;
    return (left > right) - (left < right);
}

spread spread_of_ratios(const double *samples, const double *beside, size_t count) {
    require(count > 0);
    double *sorted = malloc(count * sizeof *sorted);
    require(sorted);
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sorted[i] = beside ? samples[i] / beside[i] : samples[i];
        sum += sorted[i];
    }
    qsort(sorted, count, sizeof *sorted, ascending);
    spread result = {sum / (double)count,   sorted[count / 4],          sorted[count / 2],
                     sorted[count * 3 / 4], sorted[count * 999 / 1000], sorted[count - 1]};
    free(sorted);
    return result;
}

spread spread_of(const double *samples, size_t count) {
    return spread_of_ratios(samples, NULL, count);
}

double clock_ns(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

void sleep_until_ns(double monotonic_ns) {
    struct timespec until = {(time_t)(monotonic_ns / 1e9), (long)fmod(monotonic_ns, 1e9)};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
}

double resident_bytes(pid_t process) {
    const char *rollup = file_text(formatted("/proc/%d/smaps_rollup", (int)process));
    const char *line = strstr(rollup, "Rss:");
    require(line);
    return strtod(line + strlen("Rss:"), NULL) * 1024;
}
