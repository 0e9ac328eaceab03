#include "race.h"

#include <unistd.h>

enum {
    MILLIONS = 7,
    ROUNDS = 100,
    ROUND_FRAMES = 10000,
    ROUND_NS = 30000000, /* gives the sender time to do what it does in an outage */
};

static void play_a_million(const runner *one) {
    for (int round = 0; round < ROUNDS; round++) {
        one->way->play(one->state, ROUND_FRAMES);
        sleep_until_ns(clock_ns(CLOCK_MONOTONIC) + ROUND_NS);
    }
}

/* A leak shows in every million frames. A page of a fixed buffer or a stack, touched for the first
 * time, shows in one. */
static void measure_outage(const runner *one) {
    double grown_kib[MILLIONS];
    resident_bytes(getpid()); /* its own first use takes memory */
    printf("%s: KiB more after each million frames:", one->name);
    for (size_t million = 0; million < MILLIONS; million++) {
        double before = resident_bytes(getpid());
        play_a_million(one);
        grown_kib[million] = (resident_bytes(getpid()) - before) / 1024;
        printf(" %.0f", grown_kib[million]);
    }
    printf("\n");
    target_at_most(formatted("%s: memory's growth over a million frames, KiB", one->name),
                   spread_of(grown_kib, MILLIONS).median, 0);
    double start_ns = clock_ns(CLOCK_MONOTONIC);
    one->way->close(one->state);
    target_at_most(formatted("%s: fw_close, s", one->name),
                   (clock_ns(CLOCK_MONOTONIC) - start_ns) / 1e9, 2);
}

void bench_absent(void) {
    test_daemon running = daemon_prepare(NULL), frozen = daemon_prepare(NULL);
    daemon_start(&running);
    daemon_start(&frozen);
    const contender *way = &framewatch_contender;
    runner runners[] = {
        {.name = "daemon running", .way = way, .state = way->open(running.tcp_url)},
        {.name = "daemon frozen", .way = way, .state = way->open(frozen.tcp_url), .may_drop = true},
        {.name = "daemon absent",
         .way = way,
         .state = way->open(daemon_prepare(NULL).tcp_url),
         .may_drop = true},
    };
    require(way->settle(runners[0].state) && way->settle(runners[1].state));
    kill(frozen.process, SIGSTOP);
    race_hot(runners, sizeof runners / sizeof *runners);
    way->close(runners[0].state);
    for (size_t i = 1; i < sizeof runners / sizeof *runners; i++) {
        target_at_most(formatted("%s: hot loop, times that with one running", runners[i].name),
                       runners[i].ratio.median, 1.1);
        measure_outage(&runners[i]);
    }
    daemon_stop(&frozen, SIGKILL);
    daemon_stop(&running, SIGTERM);
}
