#include "contender.h"

#include <stdlib.h>

enum {
    SETTLE_MS = 60000,
};

static void ignore_log(void *user, fw_log_level level, const char *message) {
    (void)user, (void)level, (void)message;
}

static void *open_game(const char *url) {
    static const char *const names[STANDARD_PHASES] = {"input", "physics", "update", "render"};
    standard_game *game = calloc(1, sizeof *game);
    if (!game) {
        abort();
    }
    game->fw = fw_open(&(fw_options){.app = "bench", .url = url, .log = ignore_log});
    for (size_t i = 0; i < STANDARD_PHASES; i++) {
        game->phases[i] = fw_phase(game->fw, names[i]);
    }
    game->draw_calls = fw_counter(game->fw, "draw_calls");
    return game;
}

static double play(void *state, uint32_t frames) {
    standard_game *game = state;
    fw_client *fw = game->fw;
    int64_t start_ns = stopwatch_start();
    for (uint32_t i = 0; i < frames; i++) {
        fw_frame(fw);
        fw_begin(fw, game->phases[0]);
        fw_end(fw, game->phases[0]);
        fw_begin(fw, game->phases[1]);
        fw_end(fw, game->phases[1]);
        fw_begin(fw, game->phases[2]);
        fw_end(fw, game->phases[2]);
        fw_begin(fw, game->phases[3]);
        fw_end(fw, game->phases[3]);
        standard_values(game);
    }
    return stopwatch_ns(start_ns);
}

static void play_working(void *state, void (*work)(void)) {
    standard_game *game = state;
    fw_frame(game->fw);
    for (size_t i = 0; i < STANDARD_PHASES; i++) {
        fw_begin(game->fw, game->phases[i]);
        work();
        fw_end(game->fw, game->phases[i]);
    }
    standard_values(game);
}

static bool settle(void *state) {
    standard_game *game = state;
    bool flushed = fw_flush(game->fw, SETTLE_MS);
    fw_client_stats stats;
    fw_stats(game->fw, &stats);
    return flushed && stats.acknowledged + (game->frame > 0) == game->frame;
}

static void close_game(void *state) {
    fw_close(((standard_game *)state)->fw);
    free(state);
}

const contender framewatch_contender = {open_game, play, play_working, settle, close_game};
