#include "server_rig.h"

#include <signal.h>

web_daemon web_start(const char *const *flags) {
    web_daemon made = {.port = free_port()};
    const char *all[32] = {"--http", formatted("127.0.0.1:%d", made.port), "--hang", "1h"};
    for (size_t i = 0; flags && flags[i]; i++) {
        all[4 + i] = flags[i];
    }
    made.daemon = daemon_prepare(all);
    daemon_start(&made.daemon);
    return made;
}

void web_stop(web_daemon *self) {
    if (daemon_stop(&self->daemon, SIGTERM) != 0) {
        fail_test("the daemon did not stop cleanly:\n%s", file_text(self->daemon.log));
    }
}

run_result http_get(int port, const char *path, const char *header) {
    run_result got = run_program(
        ARGS("curl", "-qsg", "--noproxy", "*", "--path-as-is", "-w", "%{stderr}%{http_code}", "-H",
             header ? header : "Accept: */*", formatted("http://127.0.0.1:%d%s", port, path)),
        NULL);
    got.status = (int)strtol(got.err, NULL, 10);
    return got;
}

double sample_of(const web_daemon *self, const char *series) {
    const char *start = formatted("\nframewatch_%s ", series);
    const char *found = strstr(http_get(self->port, "/metrics", NULL).out, start);
    return found ? strtod(found + strlen(start), NULL) : NAN;
}

test_game game_open(const char *url, const char *server) {
    test_game game = {.client = fw_open(&(fw_options){
                          .app = "arena", .build = "1", .target_fps = 20, .url = url})};
    fw_tag(game.client, "server", server);
    fw_frame_at(game.client, 0);
    return game;
}

void game_play(test_game *game, int count, double frame_ms) {
    for (int i = 0; i < count; i++) {
        game->now_ns += (uint64_t)(frame_ms * 1e6);
        fw_frame_at(game->client, game->now_ns);
    }
}

void game_flush(const test_game *game) {
    require(fw_flush(game->client, 90000));
}
