#include "bench.h"

#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>

enum {
    MILLION = 1000000,
    ROUNDS = 5,
};

/* PresentMon 2's default columns, with cells as long as it writes them. */
static void write_capture(const char *path, int rows) {
    FILE *file = fopen(path, "w");
    require(file);
    fputs(
        "Application,ProcessID,SwapChainAddress,PresentRuntime,SyncInterval,PresentFlags,"
        "AllowsTearing,PresentMode,FrameType,TimeInQPC,MsBetweenSimulationStart,MsBetweenPresents,"
        "MsBetweenDisplayChange,MsInPresentAPI,MsRenderPresentLatency,MsUntilDisplayed,MsPCLatency,"
        "CPUStartQPC,MsBetweenAppStart,MsCPUBusy,MsCPUWait,MsGPULatency,MsGPUTime,MsGPUBusy,"
        "MsGPUWait,MsAnimationError,AnimationTime,MsAllInputToPhotonLatency\n",
        file);
    uint64_t seed = 1;
    for (int row = 0; row < rows; row++) {
        unsigned ticks = 80000 + (unsigned)random_below(&seed, 170000);
        unsigned cpu = ticks * 3 / 4, gpu = ticks / 2;
        fprintf(
            file,
            "game.exe,4242,0x1A2B3C4D5E0,DXGI,0,512,1,Hardware: Independent Flip,Application,%d,"
            "NA,%u.%04u0000000000,16.66670000000000,0.09000000000000,0.07000000000000,16.4000,NA,"
            "%d,16.6667,%u.%04u,0.0900,0.8500,15.5000,%u.%04u,4.4000,NA,332.7000,NA\n",
            1000000000 + row, ticks / 10000, ticks % 10000, 1000000000 + row, cpu / 10000,
            cpu % 10000, gpu / 10000, gpu % 10000);
    }
    require(fclose(file) == 0);
}

static double seconds_to_run(const char *const *argv) {
    double start_ns = clock_ns(CLOCK_MONOTONIC);
    assert_int_equal(run_program(argv, NULL).status, 0);
    return (clock_ns(CLOCK_MONOTONIC) - start_ns) / 1e9;
}

static void race_the_shell(void) {
    const char *path = scratch_path("presentmon.csv");
    write_capture(path, MILLION);
    double stats_s[ROUNDS], shell_s[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        stats_s[round] = seconds_to_run(ARGS(program_path("framewatch"), "stats", path));
        shell_s[round] = seconds_to_run(
            ARGS("sh", "-c", "export LC_ALL=C; cut -d, -f12 \"$0\" | sort -n >/dev/null", path));
    }
    print_spread("a million rows: stats, s", spread_of(stats_s, ROUNDS));
    print_spread("a million rows: cut | sort -n, s", spread_of(shell_s, ROUNDS));
    target_at_most("stats on a million PresentMon rows, times cut | sort -n",
                   spread_of_ratios(stats_s, shell_s, ROUNDS).median, 0.5);
    remove(path);
}

typedef struct {
    double cpu_ns;
    double bytes;
} row_cost;

/* Through a pipe, since ten million rows would take gigabytes of disk. */
static row_cost cost_of_a_row(int rows) {
    const char *path = scratch_path(formatted("%d.csv", rows));
    require(mkfifo(path, 0600) == 0);
    pid_t reader =
        process_start(ARGS(program_path("framewatch"), "stats", path), scratch_path("stats.log"));
    write_capture(path, rows);
    int status;
    struct rusage used;
    require(wait4(reader, &status, 0, &used) == reader && status == 0);
    struct timeval cpu;
    timeradd(&used.ru_utime, &used.ru_stime, &cpu);
    row_cost cost = {((double)cpu.tv_sec * 1e9 + (double)cpu.tv_usec * 1e3) / rows,
                     (double)used.ru_maxrss * 1024 / rows};
    printf("%d rows: %.0f ns of CPU and %.1f bytes of memory a row\n", rows, cost.cpu_ns,
           cost.bytes);
    return cost;
}

void bench_files(void) {
    race_the_shell();
    row_cost small = cost_of_a_row(MILLION), large = cost_of_a_row(10 * MILLION);
    target_at_most("stats on ten times the rows, times the CPU a row", large.cpu_ns / small.cpu_ns,
                   1.25);
    /* A frame's number, start and time, its busy time and its GPU track. */
    target_at_most("stats on ten million rows: memory, times that of the five columns kept",
                   large.bytes / (5 * sizeof(double)), 1.25);
}
