#include "bench.h"
#include "contender.h"

#include <signal.h>

enum {
    FRAMES = 600,
    PHASE_NS = 300000, /* long enough to take as many bytes as a real phase */
};

static double background_cpu_ns(void) {
    return clock_ns(CLOCK_PROCESS_CPUTIME_ID) - clock_ns(CLOCK_THREAD_CPUTIME_ID);
}

static void play_frame(standard_game *game) {
    fw_frame(game->fw);
    for (size_t i = 0; i < STANDARD_PHASES; i++) {
        fw_begin(game->fw, game->phases[i]);
        sleep_until_ns(clock_ns(CLOCK_MONOTONIC) + PHASE_NS);
        fw_end(game->fw, game->phases[i]);
    }
    standard_values(game);
}

void bench_sender(void) {
    test_daemon daemon = daemon_prepare(NULL);
    daemon_start(&daemon);
    standard_game *game = framewatch_contender.open(daemon.tcp_url);
    require(framewatch_contender.settle(game));
    double start_ns = clock_ns(CLOCK_MONOTONIC);
    double start_cpu_ns = background_cpu_ns();
    for (int frame = 1; frame <= FRAMES; frame++) {
        play_frame(game);
        sleep_until_ns(start_ns + frame * 1e9 / 60);
    }
    double cpu_share =
        (background_cpu_ns() - start_cpu_ns) / (clock_ns(CLOCK_MONOTONIC) - start_ns);
    require(framewatch_contender.settle(game));
    fw_client_stats stats;
    fw_stats(game->fw, &stats);
    printf("background CPU, with nng's threads: %.2f ms a second\n", cpu_share * 1000);
    target_at_most("bytes sent a frame", (double)stats.bytes_sent / (double)stats.frames, 60);
    framewatch_contender.close(game);
    daemon_stop(&daemon, SIGTERM);
}
