/* What the daemon refuses to start on, and that it then leaves everything as it was. */
#include "known_game.h"
#include "raw_peer.h"

#include <fcntl.h>
#include <unistd.h>

enum {
    USER_VERSION_AT = 60, /* in SQLite's header */
    PAGE_BYTES = 2048,
};

static void expect_refusal(const test_daemon *daemon, const char *reason) {
    run_result run =
        run_program(ARGS("timeout", "60", program_path("framewatchd"), "--data", daemon->data,
                         "--console", daemon->console, "--listen", daemon->ipc_url, "--listen",
                         daemon->tcp_url, "--http", "off"),
                    NULL);
    assert_int_equal(run.status, 2);
    assert_contains(run.err, reason);
}

/* Stores a session, then overwrites part of the database, or cuts it there if `bytes` is null. */
static void expect_spoilt_file_refused(off_t at, const void *bytes, size_t length,
                                       const char *reason) {
    test_daemon daemon = daemon_prepare(NULL);
    daemon_start(&daemon);
    known_game game = game_open(daemon.ipc_url);
    game_play(&game, 3000);
    fw_close(game.fw);
    stop_cleanly(&daemon);

    const char *path = formatted("%s/framewatch.db", daemon.data), *copy = scratch_path("copy");
    int file = open(path, O_WRONLY);
    require(bytes ? pwrite(file, bytes, length, at) == (ssize_t)length : ftruncate(file, at) == 0);
    close(file);
    assert_int_equal(run_program(ARGS("cp", path, copy), NULL).status, 0);
    expect_refusal(&daemon, reason);
    assert_int_equal(run_program(ARGS("cmp", path, copy), NULL).status, 0);
}

TEST(a_damaged_database_is_refused_and_left_byte_for_byte) {
    char noise[PAGE_BYTES];
    memset(noise, 0x5a, sizeof noise);
    expect_spoilt_file_refused(0, noise, sizeof noise, "damaged");
    expect_spoilt_file_refused(2 * PAGE_BYTES, noise, sizeof noise, "damaged");
    expect_spoilt_file_refused(3 * PAGE_BYTES + 1, NULL, 0, "damaged");
}

TEST(a_newer_database_is_refused_and_left_byte_for_byte) {
    expect_spoilt_file_refused(USER_VERSION_AT, (char[]){0, 0, 0, 99}, 4,
                               "schema version 99, from a newer framewatchd");
}

TEST(a_second_daemon_refuses_to_share_anything_and_does_the_first_no_harm) {
    test_daemon first = daemon_prepare(NULL);
    daemon_start(&first);
    known_game game = game_open(first.ipc_url);
    game_sync(&game);
    test_daemon second[] = {daemon_prepare(NULL), daemon_prepare(NULL), daemon_prepare(NULL),
                            daemon_prepare(NULL)};
    second[0].data = formatted("%s/.", first.data);
    second[1].console = first.console;
    second[2].ipc_url = first.ipc_url;
    second[3].tcp_url = first.tcp_url;
    for (size_t i = 0; i < 2 * sizeof second / sizeof *second; i++) {
        expect_refusal(&second[i / 2], "another framewatchd");
        game_play(&game, 100);
    }
    game_finish(&game, &first);
    known_game newcomers[] = {game_open(first.ipc_url), game_open(first.tcp_url)};
    game_finish(&newcomers[0], &first);
    game_finish(&newcomers[1], &first);
    assert_false(has_logged(&first, "listening again"));
    stop_cleanly(&first);
}

TEST(a_file_at_a_socket_path_is_not_replaced) {
    test_daemon daemon = daemon_prepare(NULL);
    const char *path = scratch_file("notes", "precious");
    daemon.ipc_url = formatted("ipc://%s", path);
    expect_refusal(&daemon, "is not a socket");
    assert_string_equal(file_text(path), "precious");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_damaged_database_is_refused_and_left_byte_for_byte),
        cmocka_unit_test(a_newer_database_is_refused_and_left_byte_for_byte),
        cmocka_unit_test(a_second_daemon_refuses_to_share_anything_and_does_the_first_no_harm),
        cmocka_unit_test(a_file_at_a_socket_path_is_not_replaced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
