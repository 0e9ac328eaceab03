/* Each frame is stored exactly once, whatever happens to the daemon or the game in between. */
#include "known_game.h"
#include "raw_peer.h"

#include <signal.h>
#include <unistd.h>

enum {
    KILLS = 60,
    GAMES = 2,
    MOST_BURSTS = 12,
    MOST_BURST_FRAMES = 200,
    MOST_PAUSE_US = 2500,
    MOST_START_US = 15000,
};

/* Leaves batches at every stage: on the wire, being committed, merged, or not yet answered. */
static void stream_for_a_while(known_game *games, uint64_t *seed) {
    for (size_t bursts = 1 + random_below(seed, MOST_BURSTS); bursts > 0; bursts--) {
        known_game *game = &games[random_below(seed, GAMES)];
        game_play(game, 1 + (int64_t)random_below(seed, MOST_BURST_FRAMES));
        fw_flush(game->fw, 0);
        usleep((useconds_t)random_below(seed, MOST_PAUSE_US));
    }
}

/* The games cannot reach this one, so it holds only what was stored before. */
static void expect_acknowledged_frames(const test_daemon *killed, const known_game *games) {
    test_daemon apart = daemon_prepare(NULL);
    apart.data = killed->data;
    daemon_start(&apart);
    json_t *sessions = sessions_of(&apart);
    assert_int_equal(json_array_size(sessions), GAMES);
    for (size_t i = 0; i < GAMES; i++) {
        fw_client_stats stats = game_stats(&games[i]);
        json_t *session = json_array_get(sessions, stats.session_id - 1);
        assert_in_range((uint64_t)number_at(session, "frames"), stats.acknowledged, stats.frames);
    }
    daemon_stop(&apart, SIGKILL);
}

static void kill_while_starting(const test_daemon *daemon, uint64_t *seed) {
    pid_t process =
        process_start(ARGS(program_path("framewatchd"), "--data", daemon->data, "--console",
                           daemon->console, "--listen", daemon->ipc_url, "--http", "off"),
                      daemon->log);
    usleep((useconds_t)random_below(seed, MOST_START_US));
    kill(process, SIGKILL);
    assert_int_equal(process_wait(process), 128 + SIGKILL);
}

TEST(sixty_kills_lose_no_frame_and_repeat_none) {
    uint64_t seed = 20260301;
    test_daemon daemon = daemon_prepare(NULL);
    known_game games[GAMES] = {game_open(daemon.tcp_url), game_open(daemon.ipc_url)};
    for (int kills = 0; kills < KILLS; kills++) {
        stream_for_a_while(games, &seed);
        daemon_start(&daemon);
        /* Mostly the kill falls while one game is still catching up. */
        game_sync(&games[kills % GAMES]);
        if (kills == 0) {
            game_sync(&games[1]);
        }
        stream_for_a_while(games, &seed);
        assert_int_equal(daemon_stop(&daemon, SIGKILL), 128 + SIGKILL);
        if (kills % 6 == 0) {
            expect_acknowledged_frames(&daemon, games);
        } else if (kills % 6 == 3) {
            kill_while_starting(&daemon, &seed);
        }
    }
    daemon_start(&daemon);
    game_finish(&games[0], &daemon);
    game_finish(&games[1], &daemon);
    assert_int_equal(json_array_size(sessions_of(&daemon)), GAMES);
    stop_cleanly(&daemon);
}

TEST(an_outage_longer_than_the_buffer_leaves_a_gap_of_known_size_and_place) {
    test_daemon daemon = daemon_prepare(NULL);
    daemon_start(&daemon);
    known_game game = game_open_with((fw_options){.url = daemon.tcp_url, .buffer_bytes = 1});
    game_play(&game, 100);
    game_sync(&game);
    daemon_stop(&daemon, SIGKILL);
    while (game_stats(&game).dropped == 0) {
        game_play(&game, 1);
    }
    frame_range gap = {game.played - 1, game.played + 3000};
    game_play(&game, gap.end - game.played);
    daemon_start(&daemon);
    assert_true(fw_flush(game.fw, FLUSH_PATIENCE_MS));
    game_play(&game, 100);
    game_finish_with_gap(&game, &daemon, gap);
    assert_near(number_at(cli_json(&daemon, ARGS("stats", "last")), "dropped"), 3001, 0);
    stop_cleanly(&daemon);
}

TEST(a_batch_resent_from_another_address_after_a_restart_counts_once) {
    test_daemon daemon = daemon_prepare(NULL);
    daemon_start(&daemon);
    wire_batch batch = peer_batch(1);
    plain_link link = peer_open(daemon.tcp_url);
    int64_t id = peer_ask(&link, &batch).id;
    plain_close(&link);
    daemon_stop(&daemon, SIGKILL);

    daemon_start(&daemon);
    link = peer_open(daemon.ipc_url);
    batch.meta = NULL;
    batch.frame_us = (const double[]){16000, 4000};
    batch.frame_count = 2;
    wire_reply reply = peer_ask(&link, &batch);
    assert_true(reply.status == WIRE_OK && reply.id == id && reply.next == 2);
    json_t *stats = cli_json(&daemon, ARGS("stats", "last"));
    assert_near(number_at(stats, "frames"), 2, 0);
    assert_near(number_at(stats, "mean_ms"), 10, 0);
    plain_close(&link);
    stop_cleanly(&daemon);
}

static bool is_in_state(const test_daemon *daemon, size_t index, const char *state) {
    return strcmp(text_at(json_array_get(sessions_of(daemon), index), "state"), state) == 0;
}

TEST(an_hour_in_the_background_is_a_pause_and_no_hitch) {
    test_daemon daemon = daemon_prepare(NULL);
    daemon_start(&daemon);
    known_game game = game_open(daemon.tcp_url);
    game_play(&game, 100);
    fw_pause(game.fw);
    WAIT_UNTIL(json_array_size(sessions_of(&daemon)) == 1 && is_in_state(&daemon, 0, "paused"));
    fw_resume(game.fw);
    game.clock_ns += UINT64_C(3600) * 1000000000;
    fw_frame_at(game.fw, game.clock_ns);
    game_play(&game, 99);
    game_sync(&game);
    assert_false(is_in_state(&daemon, 0, "paused"));
    json_t *stats = cli_json(&daemon, ARGS("stats", "last"));
    assert_near(number_at(stats, "frames"), 200, 0);
    assert_near(number_at(stats, "dropped"), 0, 0);
    assert_true(number_at(stats, "max_ms") < 30);
    fw_close(game.fw);
    stop_cleanly(&daemon);
}

TEST(a_paused_game_that_is_suspended_is_lost_only_once_its_connection_closes) {
    test_daemon daemon = daemon_prepare(ARGS("--lost", "200ms"));
    daemon_start(&daemon);
    plain_link suspended = peer_open(daemon.tcp_url), silent = peer_open(daemon.tcp_url);
    wire_batch paused = peer_batch(1), playing = peer_batch(2);
    paused.paused = true;
    assert_int_equal(peer_ask(&suspended, &paused).status, WIRE_OK);
    assert_int_equal(peer_ask(&silent, &playing).status, WIRE_OK);
    WAIT_UNTIL(is_in_state(&daemon, 1, "lost"));
    assert_true(is_in_state(&daemon, 0, "paused"));
    plain_close(&suspended);
    WAIT_UNTIL(is_in_state(&daemon, 0, "lost"));
    plain_close(&silent);
    stop_cleanly(&daemon);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sixty_kills_lose_no_frame_and_repeat_none),
        cmocka_unit_test(an_outage_longer_than_the_buffer_leaves_a_gap_of_known_size_and_place),
        cmocka_unit_test(a_batch_resent_from_another_address_after_a_restart_counts_once),
        cmocka_unit_test(an_hour_in_the_background_is_a_pause_and_no_hitch),
        cmocka_unit_test(a_paused_game_that_is_suspended_is_lost_only_once_its_connection_closes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
