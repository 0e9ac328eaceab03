#include "bench.h"
#include "contender.h"

#include <unistd.h>

enum {
    MILLIONS = 10, /* 46 hours */
    FPS = 60,
    BURST_FRAMES = 4000, /* fits in the client's buffer, and divides a million */
    MILLION = 1000000,
    SECTION_FRAMES = 300 * FPS,
    MARKER_FRAMES = 10 * FPS,
    FLUSH_PATIENCE_MS = 60000,
    READINGS = 3,
    READING_GAP_US = 250000,
};

/* The allocator's own slack moves the figure by a few percent either way. */
static const double SAME_WITHIN = 1.05;

static void play_burst(standard_game *game, uint64_t *clock_ns, uint64_t *seed) {
    for (int i = 0; i < BURST_FRAMES; i++) {
        if (game->frame % SECTION_FRAMES == 0) {
            fw_section(game->fw, formatted("level %u", game->frame / SECTION_FRAMES));
        }
        if (game->frame % MARKER_FRAMES == 0) {
            fw_marker(game->fw, "checkpoint");
        }
        for (int phase = 0; phase < STANDARD_PHASES; phase++) {
            fw_begin(game->fw, game->phases[phase]);
            fw_end(game->fw, game->phases[phase]);
        }
        standard_values(game);
        *clock_ns += (uint64_t)(1e9 / FPS * (0.9 + 0.2 * random_fraction(seed)));
        fw_frame_at(game->fw, *clock_ns);
    }
    require(fw_flush(game->fw, FLUSH_PATIENCE_MS));
}

/* The daemon checks a session for a leak now and then, which is a query of a fraction of a second.
 */
static double resting_mib(pid_t daemon) {
    double least_bytes = resident_bytes(daemon);
    for (int reading = 1; reading < READINGS; reading++) {
        usleep(READING_GAP_US);
        least_bytes = fmin(least_bytes, resident_bytes(daemon));
    }
    return least_bytes / (1 << 20);
}

void bench_soak(void) {
    test_daemon daemon = daemon_prepare(NULL);
    daemon_start(&daemon);
    standard_game game = {.fw = fw_open(&(fw_options){.url = daemon.tcp_url})};
    for (int phase = 0; phase < STANDARD_PHASES; phase++) {
        game.phases[phase] = fw_phase(game.fw, formatted("phase%d", phase));
    }
    game.draw_calls = fw_counter(game.fw, "draw_calls");
    uint64_t clock_ns = 0, seed = 1;
    fw_frame_at(game.fw, clock_ns);

    double resident_mib[MILLIONS];
    printf("the daemon's resident MiB after each million frames:");
    for (int million = 0; million < MILLIONS; million++) {
        for (int burst = 0; burst < MILLION / BURST_FRAMES; burst++) {
            play_burst(&game, &clock_ns, &seed);
        }
        resident_mib[million] = resting_mib(daemon.process);
        printf(" %.1f", resident_mib[million]);
    }
    printf("\n");
    fw_close(game.fw);
    double peak_mib = peak_resident_bytes(daemon.process) / (1 << 20);
    json_t *stats = cli_json(&daemon, ARGS("stats", "last"));
    assert_near(number_at(stats, "frames"), MILLIONS * MILLION, 0);
    daemon_stop(&daemon, SIGTERM);

    target_at_most("one session: the daemon's peak memory, with its checks for leaks, MiB",
                   peak_mib, 64);
    target_at_most("one session: memory at ten million frames, times that at one million",
                   resident_mib[MILLIONS - 1] / resident_mib[0], SAME_WITHIN);
}
