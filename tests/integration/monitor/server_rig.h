/* A daemon with HTTP, and game servers in the test's own process. */
#ifndef FRAMEWATCH_SERVER_RIG_H
#define FRAMEWATCH_SERVER_RIG_H

#include "framewatch.h"
#include "host_tools.h"

typedef struct {
    test_daemon daemon;
    int port;
} web_daemon;

/* `flags` may be null. No session is hung unless they set --hang. */
web_daemon web_start(const char *const *flags);
void web_stop(web_daemon *self);

/* The result's status is HTTP's. `header` may be null. */
run_result http_get(int port, const char *path, const char *header);
/* The sample in /metrics that has this name and these labels, or NaN. */
double sample_of(const web_daemon *self, const char *series);

typedef struct {
    fw_client *client;
    uint64_t now_ns;
} test_game;

/* The app is `arena`, at 20 Hz. */
test_game game_open(const char *url, const char *server);
/* Finishes frames of one length, on the game's own clock. */
void game_play(test_game *game, int count, double frame_ms);
void game_flush(const test_game *game);

#endif
