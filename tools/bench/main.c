/* framewatch-bench [NAME]...: runs the named benchmarks, or all of them. */
#include "bench.h"

typedef struct {
    const char *name;
    const char *summary;
    void (*run)(void);
} benchmark;

static const benchmark benchmarks[] = {
    {"frame", "the game thread's cost of a standard frame, beside the floor", bench_frame},
    {"sender", "the client's background CPU and wire bytes at 60 FPS", bench_sender},
    {"clock", "frame times against the monotonic clock", bench_clock},
    {"absent", "cost, memory and fw_close with the daemon absent or frozen", bench_absent},
    {"files", "reading a PresentMon file, beside cut and sort, and at ten million rows",
     bench_files},
    {"diagnose", "diagnose on a million frames, against 100,000", bench_diagnose},
    {"compare", "the false alarms and the power of compare, on resampled traces", bench_compare},
    {"cells", "the same for compare --by, with noise between runs", bench_cells},
    {"soak", "the daemon's memory over a simulated day of one session", bench_soak},
    {0},
};

static const benchmark *find(const char *name) {
    for (const benchmark *each = benchmarks; each->name; each++) {
        if (strcmp(each->name, name) == 0) {
            return each;
        }
    }
    return NULL;
}

static void print_usage(FILE *out) {
    fprintf(out, "Usage: framewatch-bench [NAME]...\n"
                 "Runs these benchmarks, or all. The exit status is 1 if a target is missed.\n\n");
    for (const benchmark *each = benchmarks; each->name; each++) {
        fprintf(out, "  %-10s %s\n", each->name, each->summary);
    }
}

static void run(const benchmark *chosen) {
    printf("== %s: %s\n", chosen->name, chosen->summary);
    chosen->run();
    printf("\n");
}

int main(int count, char **arguments) {
    for (int i = 1; i < count; i++) {
        if (strcmp(arguments[i], "--help") == 0) {
            print_usage(stdout);
            return 0;
        }
        if (!find(arguments[i])) {
            fprintf(stderr, "framewatch-bench: there is no benchmark named '%s'\n", arguments[i]);
            print_usage(stderr);
            return 2;
        }
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    for (int i = 1; i < count; i++) {
        run(find(arguments[i]));
    }
    for (const benchmark *each = benchmarks; count == 1 && each->name; each++) {
        run(each);
    }
    return targets_were_met() ? 0 : 1;
}
