/* Tokens, and names that are meant to do harm. */
#include "known_game.h"
#include "raw_peer.h"

#include <signal.h>
#include <unistd.h>

#define SECRET "sesame"
#define GAME_TOKEN "game-" SECRET
#define CONSOLE_TOKEN "console-" SECRET

/* Clears the screen, sets the title, rings and overwrites the line; then a C1 control and a stray
 * byte. */
#define HOSTILE(word) word "\033[2J\033]0;x\a\r\n\x7f\xc2\x9b\xff"

static const char *console_port;

static test_daemon start_guarded(void) {
    console_port = formatted("127.0.0.1:%d", free_port());
    test_daemon daemon = daemon_prepare(ARGS(
        "--token-file", scratch_file("game", GAME_TOKEN), "--console-token-file",
        scratch_file("console", CONSOLE_TOKEN), "--console", console_port, "--log-level", "debug"));
    daemon_start(&daemon);
    return daemon;
}

static const char *say(const char *url, const char *lines) {
    plain_link link = peer_connect(url);
    require(write(link.socket, lines, strlen(lines)) == (ssize_t)strlen(lines));
    return peer_read_to_end(&link);
}

TEST(a_wrong_token_is_refused_and_listed_and_stores_nothing) {
    test_daemon daemon = start_guarded();
    plain_link link = peer_open(daemon.tcp_url);
    wire_batch batch = peer_batch(1);
    const wire_text wrong[] = {peer_text(""),
                               peer_text("game-"),
                               peer_text(GAME_TOKEN "x"),
                               peer_text(CONSOLE_TOKEN),
                               {GAME_TOKEN, sizeof GAME_TOKEN}};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        batch.token = wrong[i];
        wire_reply reply = peer_ask(&link, &batch);
        assert_int_equal(reply.status, WIRE_REFUSED);
        assert_contains(reply.reason, "token");
    }
    assert_int_equal(json_array_size(sessions_of(&daemon)), 0);
    json_t *newest = json_array_get(array_at(cli_json(&daemon, ARGS("status")), "refused"), 0);
    assert_string_equal(text_at(newest, "peer"), "127.0.0.1");
    assert_contains(text_at(newest, "reason"), "wrong token");
    assert_near(number_at(newest, "count"), 4, 0);

    batch.token = peer_text(GAME_TOKEN);
    assert_int_equal(peer_ask(&link, &batch).status, WIRE_OK);
    /* Neither the connection nor the session's key stands in for the token afterwards. */
    batch.token = peer_text("");
    wire_reply reply = peer_ask(&link, &batch);
    assert_true(reply.status == WIRE_REFUSED && reply.id == 0 && reply.hud.frames == 0);
    plain_close(&link);
    stop_cleanly(&daemon);
}

TEST(a_games_token_cannot_read_or_delete) {
    test_daemon daemon = start_guarded();
    known_game game = game_open(formatted("%s?token=" GAME_TOKEN, daemon.tcp_url));
    game_finish(&game, &daemon);
    const char *console = formatted("tcp://%s", console_port);
    assert_string_equal(say(console, ":auth " GAME_TOKEN "\nsessions\ndelete 1\n"),
                        "error: wrong console token\n");
    assert_contains(say(console, "delete 1\ndelete 1\n"), "needs a token");
    assert_contains(say(console, ":framed\n:dump 1\n"), "needs a token");
    assert_true(has_refused(&daemon, "wrong console token"));
    assert_int_equal(json_array_size(sessions_of(&daemon)), 1);

    say(console, ":auth " CONSOLE_TOKEN "\ndelete 1\nquit\n");
    assert_int_equal(json_array_size(sessions_of(&daemon)), 0);
    stop_cleanly(&daemon);
}

TEST(no_token_reaches_the_log_the_database_status_or_an_export) {
    test_daemon daemon = start_guarded();
    known_game game = game_open(formatted("%s?token=" GAME_TOKEN, daemon.tcp_url));
    game_finish(&game, &daemon);
    plain_link link = peer_open(daemon.tcp_url);
    wire_batch batch = peer_batch(1);
    batch.token = peer_text("mistyped-" SECRET);
    assert_null(strstr(peer_ask(&link, &batch).reason, SECRET));
    batch.token = peer_text(formatted(SECRET "%200s", ""));
    assert_null(strstr(peer_ask(&link, &batch).reason, SECRET));
    plain_close(&link);
    say(formatted("tcp://%s", console_port), ":auth mistyped-" SECRET "\n");
    say(formatted("tcp://%s", console_port), ":auth " CONSOLE_TOKEN "\nquit\n");

    assert_null(strstr(cli(&daemon, ARGS("status", "--json")).out, SECRET));
    const char *whole = scratch_path("whole.fws"), *table = scratch_path("table.csv");
    cli_json(&daemon, ARGS("export", "1", "--format", "session", "-o", whole));
    cli_json(&daemon, ARGS("export", "1", "--format", "csv", "-o", table));
    daemon_stop(&daemon, SIGKILL); /* which leaves the write-ahead log too */
    run_result found =
        run_program(ARGS("grep", "-rl", SECRET, daemon.data, daemon.log, whole, table), NULL);
    assert_string_equal(found.out, "");
    assert_int_equal(found.status, 1);
}

static void assert_printable(const char *text) {
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if ((*at < ' ' && *at != '\n') || *at == 0x7f || *at == 0xff ||
            (*at == 0xc2 && at[1] < 0xa0)) {
            fail_test("byte %#x is raw, after:\n%.*s", *at, (int)((const char *)at - text), text);
        }
    }
    if (strstr(text, "\n\\x7f")) {
        fail_test("a name's line break is raw in:\n%s", text);
    }
}

static fw_client *play_with_hostile_names(const test_daemon *daemon) {
    known_game game = game_open_with(
        (fw_options){.url = daemon->tcp_url, .app = HOSTILE("app"), .build = HOSTILE("build")});
    fw_client *fw = game.fw;
    fw_tag(fw, HOSTILE("tag"), HOSTILE("value"));
    fw_tag(fw, "host", HOSTILE("host"));
    fw_id phase = fw_phase(fw, HOSTILE("phase"));
    for (uint64_t frame = 1, clock_ns = 0; frame <= 100; frame++) {
        (frame < 5 ? fw_section_loading : fw_section)(fw, HOSTILE("section"));
        fw_marker(fw, HOSTILE("marker"));
        fw_set(fw, fw_counter(fw, HOSTILE("counter")), (double)frame);
        fw_track_add(fw, fw_track(fw, HOSTILE("track")), frame == 50 ? 80000000 : 1000);
        fw_begin(fw, phase);
        fw_end(fw, phase);
        fw_frame_at(fw, clock_ns += frame == 50 ? 90000000 : 16000000);
    }
    fw_begin(fw, phase);
    assert_true(fw_flush(fw, FLUSH_PATIENCE_MS));
    return fw;
}

static void expect_printable_answers(const test_daemon *daemon, const char *const *words) {
    run_result text = cli(daemon, words);
    assert_printable(text.out);
    assert_printable(text.err);
    const char *with_json[8] = {0};
    size_t count = 0;
    for (; words[count]; count++) {
        with_json[count] = words[count];
    }
    with_json[count] = "--json";
    const char *json = cli(daemon, with_json).out;
    assert_printable(json);
    parsed_json(json);
}

TEST(control_characters_in_names_reach_no_terminal) {
    test_daemon daemon = daemon_prepare(ARGS("--hang", "1ms", "--log-level", "debug"));
    daemon_start(&daemon);
    fw_client *fw = play_with_hostile_names(&daemon);
    WAIT_UNTIL(strstr(cli(&daemon, ARGS("sessions")).out, "phase\\"));
    plain_link link = peer_open(daemon.ipc_url);
    wire_batch batch = peer_batch(1);
    batch.columns =
        &(wire_column){WIRE_PHASE, peer_text(formatted(HOSTILE("") "%60s", "")), batch.frame_us};
    batch.column_count = 1;
    assert_int_equal(peer_ask(&link, &batch).status, WIRE_REFUSED);
    plain_close(&link);

    const char *const *const questions[] = {
        ARGS("sessions"),
        ARGS("status"),
        ARGS("stats", "1"),
        ARGS("phases", "1"),
        ARGS("frames", "1"),
        ARGS("frames", "1", "--frame", "49"),
        ARGS("hitches", "1"),
        ARGS("memory", "1"),
        ARGS("diagnose", "1"),
        ARGS("tag", "1"),
        ARGS("stats", "apq"),
        ARGS("stats", "1", "--section", "none"),
        ARGS("compare", "1", "1"),
        ARGS("check", "1", "phase.phase.p99_ms < 1"),
        ARGS("export", "1", "-o", scratch_path("names.csv")),
        ARGS("phases", scratch_path("names.csv")),
    };
    for (size_t i = 0; i < sizeof questions / sizeof *questions; i++) {
        expect_printable_answers(&daemon, questions[i]);
    }
    assert_contains(text_at(json_array_get(sessions_of(&daemon), 0), "app"), "app\033[2J");
    assert_printable(cli(&daemon, ARGS("export", "1", "--format", "csv", "-o", "-")).out);
    fw_close(fw);
    expect_printable_answers(&daemon, ARGS("delete", "1"));
    stop_cleanly(&daemon);
    assert_true(has_logged(&daemon, "app\\"));
    assert_printable(file_text(daemon.log));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wrong_token_is_refused_and_listed_and_stores_nothing),
        cmocka_unit_test(a_games_token_cannot_read_or_delete),
        cmocka_unit_test(no_token_reaches_the_log_the_database_status_or_an_export),
        cmocka_unit_test(control_characters_in_names_reach_no_terminal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
