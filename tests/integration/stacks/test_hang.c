#include "harness.h"

#include <signal.h>

static test_daemon served;

static int start_daemon(void **state) {
    served = daemon_prepare(NULL);
    daemon_start(&served);
    *state = &served;
    return 0;
}

static json_t *hang_alert(const char *app) {
    return json_array_get(array_at(cli_json(&served, ARGS("alerts", app)), "alerts"), 0);
}

/* The innermost call in the server's own source. */
static const char *own_function(const json_t *holder) {
    size_t index;
    json_t *stack = array_at(holder, "stack"), *call;
    json_array_foreach(stack, index, call) {
        const char *file = json_string_value(json_object_get(call, "file"));
        if (file && strstr(file, "stuck_server.c")) {
            assert_true(number_at(call, "line") > 0);
            assert_string_equal(text_at(call, "module"), "stuck_server");
            return text_at(call, "function");
        }
    }
    fail_test("no call is the server's: %s", json_dumps(stack, 0));
}

static json_t *hang_of(const test_daemon *daemon, const char *source) {
    return json_object_get(parsed_json(cli(daemon, ARGS("diagnose", source, "--json")).out),
                           "hang");
}

static json_t *alert_on_stuck_server(const char *app) {
    pid_t server =
        process_start(ARGS(STUCK_SERVER, served.ipc_url, app), scratch_path("server.log"));
    WAIT_UNTIL(hang_alert(app));
    assert_near(number_at(hang_alert(app), "pid"), server, 0);
    assert_string_equal(own_function(hang_of(&served, app)), own_function(hang_alert(app)));
    kill(server, SIGKILL);
    process_wait(server);
    return hang_alert(app);
}

TEST(a_deadlocks_alert_shows_the_locks_caller_and_its_stack_outlives_the_game) {
    json_t *fired = alert_on_stuck_server("deadlock");
    assert_string_equal(own_function(fired), "take_save_lock");
    assert_string_equal(text_at(fired, "thread"), "blocked");
    assert_string_equal(text_at(fired, "blocked_on"), "lock");
    assert_contains(text_at(fired, "message"), "in tick, blocked on a lock in take_save_lock (");

    assert_int_equal(daemon_stop(&served, SIGTERM), 0);
    daemon_start(&served);
    assert_string_equal(own_function(hang_alert("deadlock")), "take_save_lock");
    assert_string_equal(own_function(hang_of(&served, "deadlock")), "take_save_lock");

    const char *file = scratch_path("deadlock.fws");
    assert_int_equal(cli(&served, ARGS("export", "deadlock", "-o", file)).status, 0);
    assert_string_equal(own_function(hang_of(NULL, file)), "take_save_lock");
    const char *copy = formatted("%.0f", number_at(cli_json(&served, ARGS("import", file)), "id"));
    assert_string_equal(own_function(hang_of(&served, copy)), "take_save_lock");
}

TEST(an_endless_loops_alert_says_that_it_spins) {
    json_t *fired = alert_on_stuck_server("spin");
    assert_string_equal(own_function(fired), "settle_bodies");
    assert_string_equal(text_at(fired, "thread"), "spinning");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_deadlocks_alert_shows_the_locks_caller_and_its_stack_outlives_the_game),
        cmocka_unit_test(an_endless_loops_alert_says_that_it_spins),
    };
    return cmocka_run_group_tests(tests, start_daemon, daemon_teardown);
}
