/* The JSON API, /metrics and /health. */
#include "server_rig.h"

#include <poll.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#define EU "{app=\"arena\",build=\"1\",server=\"eu\"}"

static void assert_refused(run_result got, int status, const char *code) {
    assert_int_equal(got.status, status);
    assert_string_equal(text_at(json_object_get(parsed_json(got.out), "error"), "code"), code);
}

TEST(the_api_answers_as_the_console_does_and_only_reads) {
    web_daemon web = web_start(NULL);
    test_game game = game_open(web.daemon.ipc_url, "eu");
    game_play(&game, 10050, 50);
    game_flush(&game);
    fw_close(game.client);
    assert_string_equal(
        http_get(web.port, "/api/v1/check?rule=p99_ms%3C9&window&source=server=eu", NULL).out,
        cli(&web.daemon, ARGS("check", "server=eu", "p99_ms<9", "--window", "--json")).out);
    json_t *page = parsed_json(http_get(web.port, "/api/v1/frames?source=1", NULL).out);
    assert_near(number_at(page, "next_after"), 9999, 0);
    page = parsed_json(http_get(web.port, "/api/v1/frames?source=1&after=9999", NULL).out);
    assert_int_equal(json_array_size(array_at(page, "frames")), 50);

    const char *file = scratch_file("own.csv", "frame_ms\n16\n");
    assert_refused(http_get(web.port, formatted("/api/v1/stats?source=%s", file), NULL), 403,
                   "denied");
    assert_refused(http_get(web.port, "/api/v1/delete?source=1", NULL), 403, "denied");
    assert_refused(http_get(web.port, "/api/v1/tag?source=1&pin", NULL), 403, "denied");
    assert_refused(http_get(web.port, "/api/v1/export?source=1", NULL), 403, "denied");
    assert_refused(http_get(web.port, "/api/v1/stats?source=2", NULL), 404, "not_found");
    assert_refused(http_get(web.port, "/api/v1/stats?source=1&lats=5s", NULL), 400, "usage");
    assert_refused(http_get(web.port, "/api/v1/alerts?follow", NULL), 400, "usage");
    assert_refused(http_get(web.port, "/api/v1/nothing", NULL), 404, "not_found");
    assert_refused(http_get(web.port, "/metrics/more", NULL), 404, "not_found");
    assert_refused(http_get(web.port, "/metrics", "Host: localhost.example"), 403, "denied");
    assert_int_equal(http_get(web.port, "/metrics", "Host: localhost:1").status, 200);
    web_stop(&web);
}

TEST(only_the_consoles_token_opens_it) {
    web_daemon web = web_start(ARGS("--token-file", scratch_file("games", "play"),
                                    "--console-token-file", scratch_file("console", "read")));
    assert_refused(http_get(web.port, "/metrics", NULL), 401, "denied");
    assert_refused(http_get(web.port, "/metrics", "Authorization: Bearer play"), 401, "denied");
    assert_int_equal(http_get(web.port, "/metrics", "Authorization: Bearer read").status, 200);
    web_stop(&web);
    run_result open = run_program(
        ARGS(program_path("framewatchd"), "--check-config", "--http", "0.0.0.0:1"), NULL);
    assert_int_equal(open.status, 2);
    assert_contains(open.err, "--console-token-file");
}

TEST(totals_outlive_their_sessions_and_leave_out_imports_and_loading) {
    web_daemon web = web_start(ARGS("--max-label-sets", "4"));
    test_game game = game_open(web.daemon.ipc_url, "eu");
    fw_id gpu = fw_track(game.client, "gpu");
    game_flush(&game);
    for (int i = 0; i < 30; i++) {
        game_play(&game, 99, 50);
        fw_track_add(game.client, gpu, 200000000);
        game_play(&game, 1, 200);
    }
    fw_section_loading(game.client, "level");
    game_play(&game, 5, 900);
    game_flush(&game);
    fw_close(game.client);
    cli_json(&web.daemon,
             ARGS("import", scratch_file("one.csv", "frame_ms\n16\n"), "--app", "old"));
    WAIT_UNTIL(sample_of(&web, "running_sessions" EU) == 0);
    assert_near(sample_of(&web, "frames_total" EU), 3005, 0);
    assert_near(sample_of(&web, "frame_seconds_count" EU), 3000, 0);
    assert_near(sample_of(&web, "hitches_total" EU), 30, 0);
    assert_near(
        sample_of(&web,
                  "hitch_causes_total{app=\"arena\",build=\"1\",server=\"eu\",cause=\"gpu\"}"),
        30, 0);
    assert_near(sample_of(&web, "sessions{state=\"ended\"}"), 1, 0);
    for (int i = 0; i < 6; i++) {
        game = game_open(web.daemon.ipc_url, formatted("a\"\n%d", i));
        game_play(&game, 1, 50);
        fw_close(game.client);
    }
    const char *page = http_get(web.port, "/metrics", NULL).out;
    assert_null(strstr(page, "\"old\""));
    assert_contains(page, "server=\"a\\\"\\\\");
    assert_contains(page, "frames_total{app=\"arena\",build=\"1\",server=\"(other)\"}");
    web_stop(&web);
}

TEST(health_fails_while_the_store_does) {
    web_daemon web = web_start(NULL);
    assert_int_equal(http_get(web.port, "/health", NULL).status, 200);
    struct rlimit before;
    require(prlimit(web.daemon.process, RLIMIT_FSIZE, NULL, &before) == 0);
    require(prlimit(web.daemon.process, RLIMIT_FSIZE, &(struct rlimit){1, before.rlim_max}, NULL) ==
            0);
    test_game game = game_open(web.daemon.ipc_url, "eu");
    game_play(&game, 100, 50);
    WAIT_UNTIL(http_get(web.port, "/health", NULL).status == 503);
    require(prlimit(web.daemon.process, RLIMIT_FSIZE, &before, NULL) == 0);
    game_flush(&game);
    WAIT_UNTIL(http_get(web.port, "/health", NULL).status == 200);
    assert_near(sample_of(&web, "frames_total" EU), 100, 0);
    fw_close(game.client);
    web_stop(&web);
}

static int ask_for_health(int port) {
    static const char REQUEST[] = "GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n";
    int link = connect_loopback(port);
    require(link >= 0);
    send(link, REQUEST, sizeof REQUEST - 1, MSG_NOSIGNAL);
    return link;
}

static bool is_answered(int link, int patience_ms) {
    char first;
    return poll(&(struct pollfd){link, POLLIN, 0}, 1, patience_ms) == 1 &&
           read(link, &first, 1) == 1;
}

TEST(a_connection_past_the_limit_is_not_served_until_another_closes) {
    enum {
        LIMIT = 128
    };
    web_daemon web = web_start(NULL);
    int held[LIMIT];
    for (size_t i = 0; i < LIMIT; i++) {
        held[i] = ask_for_health(web.port);
    }
    for (size_t i = 0; i < LIMIT; i++) {
        require(is_answered(held[i], 90000));
    }
    int extra = ask_for_health(web.port);
    assert_false(is_answered(extra, 200));
    close(extra);
    cli_json(&web.daemon, ARGS("status"));
    close(held[0]);
    WAIT_UNTIL(http_get(web.port, "/health", NULL).status == 200);
    web_stop(&web);
    for (size_t i = 1; i < LIMIT; i++) {
        close(held[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_api_answers_as_the_console_does_and_only_reads),
        cmocka_unit_test(only_the_consoles_token_opens_it),
        cmocka_unit_test(totals_outlive_their_sessions_and_leave_out_imports_and_loading),
        cmocka_unit_test(health_fails_while_the_store_does),
        cmocka_unit_test(a_connection_past_the_limit_is_not_served_until_another_closes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
