#include "bench.h"

#include <sys/resource.h>

enum {
    FEW_FRAMES = 100000,
    MANY_FRAMES = 1000000,
    ROUNDS = 7,
};

/* A recorded trace, repeated to this length. */
static const char *write_frames(const char *trace, int count) {
    const char *path = scratch_path(formatted("%d.csv", count));
    const char *first_row = strchr(trace, '\n') + 1;
    FILE *file = fopen(path, "w");
    require(file);
    const char *line = trace;
    for (int i = 0; i <= count; i++) {
        size_t length = strcspn(line, "\n") + 1;
        require(fwrite(line, 1, length, file) == length);
        line = line[length] ? line + length : first_row;
    }
    require(fclose(file) == 0);
    return path;
}

static double children_cpu_ms(void) {
    struct rusage used;
    require(getrusage(RUSAGE_CHILDREN, &used) == 0);
    return (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1e3 +
           (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e3;
}

static double diagnose_cpu_ms(const char *path, const char *budget_ms) {
    double before_ms = children_cpu_ms();
    cli_json(NULL, ARGS("diagnose", path, "--budget-ms", budget_ms));
    return children_cpu_ms() - before_ms;
}

static void compare_lengths(const char *title, const char *few, const char *many,
                            const char *budget_ms) {
    double few_ms[ROUNDS], many_ms[ROUNDS];
    for (size_t i = 0; i < ROUNDS; i++) {
        few_ms[i] = diagnose_cpu_ms(few, budget_ms);
        many_ms[i] = diagnose_cpu_ms(many, budget_ms);
    }
    printf("%s, CPU ms: %.0f for 100,000 frames, %.0f for a million\n", title,
           spread_of(few_ms, ROUNDS).median, spread_of(many_ms, ROUNDS).median);
    target_at_most("a million against 100,000", spread_of_ratios(many_ms, few_ms, ROUNDS).median,
                   12);
}

void bench_diagnose(void) {
    const char *trace = file_text(source_path("tests/data/traces/java-serial_mixed.csv"));
    const char *few = write_frames(trace, FEW_FRAMES);
    const char *many = write_frames(trace, MANY_FRAMES);
    compare_lengths("4% of the frames slow", few, many, "8.333");
    compare_lengths("every frame slow", few, many, "1");
}
