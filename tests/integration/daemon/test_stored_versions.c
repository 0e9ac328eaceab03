/* Data that each format version stored opens whole. */
#include "harness.h"

#include <signal.h>
#include <sys/stat.h>

static const char *fixture(const char *name) {
    return source_path(formatted("tests/data/stored/v1/%s", name));
}

static void assert_first_session(const json_t *session) {
    assert_string_equal(text_at(session, "app"), "block-rush");
    assert_string_equal(text_at(session, "build"), "1.4.2");
    assert_string_equal(text_at(session, "state"), "ended");
    assert_string_equal(text_at(json_object_get(session, "tags"), "device"), "pixel7");
    assert_near(number_at(session, "target_fps"), 120, 0);
    assert_near(number_at(session, "frames"), 80, 0);
    assert_near(number_at(session, "dropped"), 25, 0);
}

TEST(a_store_of_version_1_opens_with_its_blocks_and_its_journal) {
    test_daemon server = daemon_prepare(NULL);
    require(mkdir(server.data, 0700) == 0);
    assert_int_equal(run_program(ARGS("cp", fixture("framewatch.db"), server.data), NULL).status,
                     0);
    server.extra_flags = ARGS("--keep-age", "0");
    for (int start = 0; start < 2; start++) {
        daemon_start(&server);
        json_t *sessions = array_at(cli_json(&server, ARGS("sessions")), "sessions");
        assert_first_session(json_array_get(sessions, 0));
        assert_true(json_is_true(json_object_get(json_array_get(sessions, 0), "pinned")));
        assert_string_equal(text_at(json_array_get(sessions, 1), "state"), "lost");
        assert_string_equal(cli(&server, ARGS("export", "1")).out,
                            file_text(fixture("session1.csv")));
        assert_string_equal(cli(&server, ARGS("export", "2")).out,
                            file_text(fixture("session2.csv")));
        json_t *window = cli_json(&server, ARGS("phases", "2", "--window"));
        assert_near(number_at(window, "frames"), 10, 0);
        assert_string_equal(text_at(json_array_get(array_at(window, "counters"), 0), "role"),
                            "entities");
        assert_int_equal(daemon_stop(&server, SIGTERM), 0);
    }
}

TEST(a_session_file_of_version_1_is_read_and_imported) {
    const char *expected = file_text(fixture("session1.csv"));
    assert_string_equal(cli(NULL, ARGS("export", fixture("session1.fws"))).out, expected);
    test_daemon server = daemon_prepare(NULL);
    daemon_start(&server);
    cli_json(&server, ARGS("import", fixture("session1.fws")));
    assert_first_session(
        json_array_get(array_at(cli_json(&server, ARGS("sessions")), "sessions"), 0));
    assert_string_equal(cli(&server, ARGS("export", "last")).out, expected);
    assert_int_equal(daemon_stop(&server, SIGTERM), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_store_of_version_1_opens_with_its_blocks_and_its_journal),
        cmocka_unit_test(a_session_file_of_version_1_is_read_and_imported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
