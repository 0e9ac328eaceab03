#include "bench.h"
#include "contender.h"

#include <signal.h>
#include <unistd.h>

enum {
    HOURS = 24,
    FPS = 60,
    BURST_FRAMES = 4000, /* fits in the client's buffer, and divides an hour */
    HOUR_FRAMES = 3600 * FPS,
    SECTION_FRAMES = 300 * FPS,
    MARKER_FRAMES = 10 * FPS,
    /* SQLite's page cache, of 2 MB, takes about an hour's frames to fill. */
    WARM_HOURS = 3,
    FLUSH_PATIENCE_MS = 60000,
    READINGS = 3,
    READING_GAP_US = 250000,
};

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

static double peak_mib(pid_t daemon) {
    const char *line = strstr(file_text(formatted("/proc/%d/status", (int)daemon)), "VmHWM:");
    require(line);
    return strtod(line + strlen("VmHWM:"), NULL) / 1024;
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

    double resident_mib[HOURS];
    printf("the daemon's resident MiB after each hour:");
    for (int hour = 0; hour < HOURS; hour++) {
        for (int burst = 0; burst < HOUR_FRAMES / BURST_FRAMES; burst++) {
            play_burst(&game, &clock_ns, &seed);
        }
        resident_mib[hour] = resting_mib(daemon.process);
        printf(" %.1f", resident_mib[hour]);
    }
    printf("\n");
    fw_close(game.fw);
    target_at_most("the peak, with checks for leaks, MiB", peak_mib(daemon.process), 64);
    json_t *stats = cli_json(&daemon, ARGS("stats", "last"));
    assert_near(number_at(stats, "frames"), HOURS * HOUR_FRAMES, 0);
    daemon_stop(&daemon, SIGTERM);

    double most_mib = spread_of(resident_mib, HOURS).max;
    target_at_most("the most at rest, times that after three hours",
                   most_mib / resident_mib[WARM_HOURS - 1], 1.1);
}
