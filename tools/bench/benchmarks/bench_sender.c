/* Two games play at once, each in a process of its own, so that every other thread in it is its
 * profiler's. */
#include "bench.h"
#include "rivals.h"

#include <linux/tcp.h>
#include <netinet/in.h>
#include <unistd.h>

enum {
    ROUNDS = 7,
    ROUND_FRAMES = 240,
    PHASE_NS = 300000, /* long enough to take as many bytes as a real phase */
    MOST_DESCRIPTORS = 64,
};

typedef struct {
    double cpu_ms[ROUNDS]; /* a second */
    double bytes[ROUNDS];  /* a frame */
} costs;

static double background_cpu_ns(void) {
    return clock_ns(CLOCK_PROCESS_CPUTIME_ID) - clock_ns(CLOCK_THREAD_CPUTIME_ID);
}

static double tcp_bytes_sent(void) {
    double bytes = 0;
    for (int descriptor = STDERR_FILENO + 1; descriptor < MOST_DESCRIPTORS; descriptor++) {
        struct tcp_info info = {0};
        getsockopt(descriptor, IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){sizeof info});
        bytes += (double)info.tcpi_bytes_sent;
    }
    return bytes;
}

static void work(void) {
    sleep_until_ns(clock_ns(CLOCK_MONOTONIC) + PHASE_NS);
}

static void play_round(const contender *way, void *game, costs *out, size_t round) {
    double start_ns = clock_ns(CLOCK_MONOTONIC);
    double start_cpu_ns = background_cpu_ns(), start_bytes = tcp_bytes_sent();
    for (int frame = 1; frame <= ROUND_FRAMES; frame++) {
        way->play_working(game, work);
        sleep_until_ns(start_ns + frame * 1e9 / 60);
    }
    out->cpu_ms[round] =
        (background_cpu_ns() - start_cpu_ns) / (clock_ns(CLOCK_MONOTONIC) - start_ns) * 1000;
    out->bytes[round] = (tcp_bytes_sent() - start_bytes) / ROUND_FRAMES;
}

static void play_and_exit(const contender *way, const char *url, costs *out) {
    void *game = way->open(url);
    play_round(way, game, out, 0); /* it has the start-up, and is played again */
    for (size_t round = 0; round < ROUNDS; round++) {
        play_round(way, game, out, round);
    }
    require(way->settle(game));
    way->close(game);
    _exit(0);
}

void bench_sender(void) {
    bool has_tracy = tracy_prepare();
    test_daemon daemon = daemon_prepare(NULL);
    daemon_start(&daemon);
    costs *ours = shared_memory(sizeof *ours), *tracys = shared_memory(sizeof *tracys);
    pid_t our_game = fork_worker();
    if (our_game == 0) {
        play_and_exit(&framewatch_contender, daemon.tcp_url, ours);
    }
    pid_t tracy_game = has_tracy ? fork_worker() : -1;
    if (tracy_game == 0) {
        play_and_exit(tracy_contender(), NULL, tracys);
    }
    require(process_wait(our_game) == 0 && (!has_tracy || process_wait(tracy_game) == 0));
    daemon_stop(&daemon, SIGTERM);

    print_spread("framewatch: background CPU, ms a second", spread_of(ours->cpu_ms, ROUNDS));
    print_spread("framewatch: bytes sent a frame", spread_of(ours->bytes, ROUNDS));
    if (has_tracy) {
        print_spread("Tracy: background CPU, ms a second", spread_of(tracys->cpu_ms, ROUNDS));
        print_spread("Tracy: bytes sent a frame", spread_of(tracys->bytes, ROUNDS));
    }
    target_at_most("background CPU at 60 FPS, times Tracy's",
                   has_tracy ? spread_of_ratios(ours->cpu_ms, tracys->cpu_ms, ROUNDS).median : NAN,
                   1.0 / 5);
    target_at_most("wire, bytes a frame", spread_of(ours->bytes, ROUNDS).mean, 60);
}
