/* The load generator, and the daemon under it. */
#include "raw_peer.h"

static run_result load(const test_daemon *daemon, const char *url, const char *sessions,
                       const char *flag, const char *value) {
    return run_program(ARGS(program_path("framewatch-loadgen"), url, daemon->console, "--json",
                            "--sessions", sessions, flag, value),
                       NULL);
}

static void expect_frames(run_result run, double count) {
    if (run.status != 0) {
        fail_test("it exited %d with:\n%s%s", run.status, run.out, run.err);
    }
    assert_near(number_at(parsed_json(run.out), "frames"), count, 0);
}

TEST(paced_and_unpaced_sessions_are_stored_as_sent) {
    test_daemon daemon = daemon_prepare(NULL);
    daemon_start(&daemon);
    expect_frames(load(&daemon, daemon.tcp_url, "50", "--seconds", "1"), 50 * 60);
    expect_frames(load(&daemon, daemon.ipc_url, "3", "--frames", "9500"), 3 * 9500);
    assert_int_equal(json_array_size(sessions_of(&daemon)), 53);
    stop_cleanly(&daemon);
}

TEST(it_fails_if_the_console_holds_other_frames) {
    test_daemon one = daemon_prepare(NULL), other = daemon_prepare(NULL);
    daemon_start(&one);
    daemon_start(&other);
    expect_frames(load(&other, other.ipc_url, "1", "--frames", "10"), 10);
    run_result run = load(&other, one.ipc_url, "1", "--frames", "10");
    assert_int_equal(run.status, 1);
    assert_contains(run.out, "session 1: frame ");
    stop_cleanly(&one);
    stop_cleanly(&other);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paced_and_unpaced_sessions_are_stored_as_sent),
        cmocka_unit_test(it_fails_if_the_console_holds_other_frames),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
