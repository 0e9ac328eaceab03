/* framewatch-bench [NAME]...: runs the named benchmarks, or all of them. */
#include "bench.h"

typedef struct {
    const char *name;
    const char *summary;
    void (*run)(void);
} benchmark;

static const benchmark benchmarks[] = {
    {"frame", "the game thread's cost of a standard frame, beside the floor and Tracy",
     bench_frame},
    {"sender", "the client's background CPU and wire bytes at 60 FPS, beside Tracy", bench_sender},
    {"clock", "frame times against the monotonic clock", bench_clock},
    {"absent", "cost, memory and fw_close with the daemon absent or frozen", bench_absent},
    {"size", "the client's code", bench_size},
    {"disk", "the database's bytes a frame, on the recorded traces", bench_disk},
    {"bulk", "the daemon's CPU with 1,000-frame batches, beside a bare receiver", bench_bulk},
    {"soak", "the daemon's memory over ten million frames of one session", bench_soak},
    {"sessions", "CPU, memory, writes and the console with 1,000 sessions", bench_sessions},
    {"capacity", "5,000 sessions, and then more until it falls behind", bench_capacity},
    {"queries", "stats and diagnose on a million stored frames, against 100,000", bench_queries},
    {"files", "reading a PresentMon file, beside cut and sort, and at ten million rows",
     bench_files},
    {"prometheus", "one host's series, and what they cost Prometheus", bench_prometheus},
    {"compare", "the false alarms and the power of compare, on resampled traces", bench_compare},
    {"cells", "the same for compare --by, with noise between runs", bench_cells},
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
                 "Runs these benchmarks, or all. The exit status is 1 unless every target is met.\n"
                 "A figure with a range is a median with its quartiles.\n\n");
    for (const benchmark *each = benchmarks; each->name; each++) {
        fprintf(out, "  %-10s %s\n", each->name, each->summary);
    }
}

static void run(const benchmark *chosen) {
    printf("== %s: %s\n", chosen->name, chosen->summary);
    pid_t worker = fork_worker();
    if (worker == 0) {
        chosen->run();
        exit(0);
    }
    if (process_wait(worker) != 0) {
        target_at_most(formatted("%s: the run failed, and does not count", chosen->name), NAN, 0);
    }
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
    targets_start();
    for (int i = 1; i < count; i++) {
        run(find(arguments[i]));
    }
    for (const benchmark *each = benchmarks; count == 1 && each->name; each++) {
        run(each);
    }
    return targets_summarise() ? 0 : 1;
}
