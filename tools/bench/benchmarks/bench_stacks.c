/* The same healthy game plays twice at once, with stacks off and on, each against its own daemon.
 *
 * Its work is to read the clock over and over, at the bottom of a stack of 8 to 15 calls. A gap
 * between two readings is time that was taken from the thread. The kernel's tick takes some from
 * both games, so sampling costs the difference. */
#include "bench.h"
#include "contender.h"

#include <unistd.h>

enum {
    ROUNDS = 30,
    ROUND_FRAMES = 240,
    PHASE_NS = 1500000, /* on average, so a frame works for 6 ms */
    SHORTEST_GAP_NS = 500,
    LONGEST_GAP_NS = 200000, /* a longer one is another process's turn */
    ROUTES = 6,              /* through the functions, in each phase */
};

typedef struct {
    double taken_percent[ROUNDS]; /* of the time that the thread worked */
    double beside_percent[ROUNDS];
    double wire_bytes;
} costs;

static uint64_t seed = 1;
static double worked_ns, taken_ns;

static void read_clock_for(int64_t ns) {
    for (int64_t last_ns = stopwatch_now_ns(); ns > 0;) {
        int64_t gap_ns = stopwatch_now_ns() - last_ns;
        if (gap_ns < LONGEST_GAP_NS) {
            taken_ns += gap_ns > SHORTEST_GAP_NS ? (double)gap_ns : 0;
            worked_ns += (double)gap_ns;
        }
        last_ns += gap_ns;
        ns -= gap_ns;
    }
}

/* Each takes three bits of the route to choose the next, and has 500 bytes of stack. */
typedef void step_call(uint64_t route, int depth);
static step_call *const STEPS[8];
#define STEP(name)                                                                                 \
    __attribute__((noinline)) static void name(uint64_t route, int depth) {                        \
        volatile char locals[500] = {__LINE__};                                                    \
        if (depth > 0) {                                                                           \
            STEPS[route % 8](route / 8, depth - 1);                                                \
        } else {                                                                                   \
            read_clock_for((int64_t)(PHASE_NS * (0.8 + 0.4 * random_fraction(&seed))));            \
        }                                                                                          \
        locals[1] = locals[0];                                                                     \
    }
STEP(step_0)
STEP(step_1)
STEP(step_2)
STEP(step_3)
STEP(step_4)
STEP(step_5)
STEP(step_6)
STEP(step_7)
static step_call *const STEPS[8] = {step_0, step_1, step_2, step_3, step_4, step_5, step_6, step_7};

static void work(void) {
    static uint64_t phase;
    uint64_t choice = phase++ % STANDARD_PHASES * ROUTES + random_below(&seed, ROUTES);
    uint64_t route = random_next(&choice);
    step_0(route / 8, 7 + (int)(route % 8));
}

static void play_and_exit(const char *stacks, const char *url, double offset_ns, costs *out) {
    setenv("FRAMEWATCH_STACKS", stacks, 1);
    standard_game *game = framewatch_contender.open(url);
    double next_ns = offset_ns;
    for (size_t round = 0; round < ROUNDS; round++) {
        double start_ns = clock_ns(CLOCK_MONOTONIC);
        double beside_ns = clock_ns(CLOCK_PROCESS_CPUTIME_ID) - clock_ns(CLOCK_THREAD_CPUTIME_ID);
        worked_ns = taken_ns = 0;
        for (int frame = 0; frame < ROUND_FRAMES; frame++) {
            sleep_until_ns(next_ns += 1e9 / 60);
            framewatch_contender.play_working(game, work);
        }
        beside_ns =
            clock_ns(CLOCK_PROCESS_CPUTIME_ID) - clock_ns(CLOCK_THREAD_CPUTIME_ID) - beside_ns;
        out->beside_percent[round] = 100 * beside_ns / (clock_ns(CLOCK_MONOTONIC) - start_ns);
        out->taken_percent[round] = 100 * taken_ns / worked_ns;
    }
    require(framewatch_contender.settle(game));
    fw_client_stats stats;
    fw_stats(game->fw, &stats);
    if (strstr(stats.last_error, "No stacks")) {
        fail_test("%s", stats.last_error);
    }
    out->wire_bytes = (double)stats.bytes_sent / (double)stats.frames;
    framewatch_contender.close(game);
    _exit(0);
}

static double stop_and_weigh(test_daemon *daemon) {
    require(daemon_stop(daemon, SIGTERM) == 0);
    return folder_bytes(daemon->data);
}

static double print_added(const char *what, const double *with, const double *without) {
    double added[ROUNDS];
    for (size_t round = 0; round < ROUNDS; round++) {
        added[round] = with[round] - without[round];
    }
    return print_spread(what, spread_of(added, ROUNDS));
}

void bench_stacks(void) {
    enum {
        OFF,
        ON,
        EMPTY,
        DAEMONS,
    };
    test_daemon daemons[DAEMONS];
    for (size_t i = 0; i < DAEMONS; i++) {
        daemons[i] = daemon_prepare(NULL);
        daemon_start(&daemons[i]);
    }
    double empty_bytes = stop_and_weigh(&daemons[EMPTY]), disk_bytes[EMPTY];
    costs *seen = shared_memory(EMPTY * sizeof *seen);
    pid_t games[EMPTY];
    double start_ns = clock_ns(CLOCK_MONOTONIC);
    for (size_t i = 0; i < EMPTY; i++) {
        games[i] = fork_worker();
        if (games[i] == 0) {
            /* Each works while the other sleeps. */
            play_and_exit(i == ON ? "1" : "0", daemons[i].tcp_url, start_ns + (double)i * 1e9 / 120,
                          &seen[i]);
        }
    }
    for (size_t i = 0; i < EMPTY; i++) {
        require(process_wait(games[i]) == 0);
        printf("stacks %s: %.0f hitches\n", i == ON ? "on" : "off",
               number_at(cli_json(&daemons[i], ARGS("stats", "last")), "hitches"));
        disk_bytes[i] = (stop_and_weigh(&daemons[i]) - empty_bytes) / (ROUNDS * ROUND_FRAMES);
    }
    printf("bytes a frame, off and on: %.1f and %.1f sent, %.1f and %.1f stored\n",
           seen[OFF].wire_bytes, seen[ON].wire_bytes, disk_bytes[OFF], disk_bytes[ON]);
    double taken = print_added("taken from the frame thread, % of its work", seen[ON].taken_percent,
                               seen[OFF].taken_percent);
    double beside = print_added("added beside it, % of a core", seen[ON].beside_percent,
                                seen[OFF].beside_percent);
    target_at_most("sampling, % of the frame thread's time", taken, 1);
    target_at_most("sampling, % of a core beside it", beside, 2);
    target_at_most("wire with stacks, times without", seen[ON].wire_bytes / seen[OFF].wire_bytes,
                   1.5);
    target_at_most("disk with stacks, times without", disk_bytes[ON] / disk_bytes[OFF], 1.5);
}
