/* A thousand games at once. */
#include "raw_peer.h"

TEST(a_thousand_sessions_at_60_fps_are_stored_as_sent) {
    test_daemon daemon = daemon_prepare(NULL);
    daemon_start(&daemon);
    run_result run =
        run_program(ARGS(program_path("framewatch-loadgen"), daemon.tcp_url, daemon.console,
                         "--sessions", "1000", "--seconds", "3", "--json"),
                    NULL);
    assert_contains(run.out, "\"frames\":180000,");
    assert_int_equal(run.status, 0);
    stop_cleanly(&daemon);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_thousand_sessions_at_60_fps_are_stored_as_sent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
