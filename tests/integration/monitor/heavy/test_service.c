/* The installed unit, the default port, and games that share the daemon's socket. */
#include "server_rig.h"

#include <grp.h>
#include <sched.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    NOBODY = 65534,
    GAMES_GROUP = 4242,
};

TEST(the_installed_unit_and_configuration_are_accepted) {
    skip_without("systemd-analyze");
    const char *prefix = scratch_path("prefix");
    require(run_program(ARGS(CMAKE, "--install", DAEMON_BUILD_FOLDER, "--prefix", prefix), NULL)
                .status == 0);
    run_result verdict =
        run_program(ARGS("systemd-analyze", "verify",
                         formatted("%s/lib/systemd/system/framewatchd.service", prefix)),
                    NULL);
    assert_null(strstr(verdict.err, "framewatch"));
    assert_int_equal(verdict.status, 0);
    assert_contains(run_program(ARGS(program_path("framewatchd"), "--check-config", "--config",
                                     formatted("%s/share/framewatch/framewatchd.conf", prefix)),
                                NULL)
                        .out,
                    "valid");
}

/* Exits with 0 once its frames are stored. */
static int play_as_nobody(const char *url, gid_t group, uint32_t patience_ms) {
    pid_t child = fork();
    require(child >= 0);
    if (child == 0) {
        if (unshare(CLONE_NEWNET) || setgroups(1, &group) || setgid(NOBODY) || setuid(NOBODY)) {
            _exit(EXIT_SKIPPED);
        }
        test_game game = game_open(url, "boxed");
        game_play(&game, 100, 50);
        _exit(!fw_flush(game.client, patience_ms));
    }
    return process_wait(child);
}

TEST(another_user_in_another_network_streams_through_the_shared_socket) {
    if (geteuid() != 0) {
        skip();
    }
    require(chmod(scratch_folder(), 0711) == 0);
    web_daemon web =
        web_start(ARGS("--socket-group", formatted("%d", GAMES_GROUP), "--lost", "1s"));
    int outsider = play_as_nobody(web.daemon.ipc_url, NOBODY, 500);
    if (outsider == EXIT_SKIPPED) {
        skip();
    }
    assert_int_equal(outsider, 1);
    assert_int_equal(play_as_nobody(web.daemon.ipc_url, GAMES_GROUP, 90000), 0);
    assert_near(number_at(cli_json(&web.daemon, ARGS("stats", "1")), "frames"), 100, 0);
    WAIT_UNTIL(strstr(cli(&web.daemon, ARGS("alerts", "server=boxed")).out, "without a goodbye"));
    web_stop(&web);
}

static pid_t start_private_daemon(const char *name) {
    const char *base = scratch_path(name), *log = scratch_file(formatted("%s.log", name), "");
    pid_t daemon = process_start(ARGS(program_path("framewatchd"), "--data", base, "--console",
                                      formatted("%s.console", base), "--listen",
                                      formatted("ipc://%s.ipc", base)),
                                 log);
    WAIT_UNTIL(strstr(file_text(log), "is ready"));
    return daemon;
}

/* It leaves the test program in a network of its own. */
TEST(a_second_daemon_does_without_the_default_port_but_not_without_one_it_was_given) {
    if (unshare(CLONE_NEWNET) != 0 ||
        run_program(ARGS("ip", "link", "set", "lo", "up"), NULL).status != 0) {
        skip();
    }
    pid_t daemons[] = {start_private_daemon("first"), start_private_daemon("second")};
    assert_int_equal(http_get(7422, "/health", NULL).status, 200);
    assert_contains(file_text(scratch_path("first.log")), "http://127.0.0.1:7422");
    assert_contains(file_text(scratch_path("second.log")), "carrying on without HTTP");
    run_result third =
        run_program(ARGS(program_path("framewatchd"), "--http", "127.0.0.1:7422"), NULL);
    assert_int_equal(third.status, 2);
    assert_contains(third.err, "cannot serve HTTP");
    for (size_t i = 0; i < 2; i++) {
        kill(daemons[i], SIGTERM);
        assert_int_equal(process_wait(daemons[i]), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_installed_unit_and_configuration_are_accepted),
        cmocka_unit_test(another_user_in_another_network_streams_through_the_shared_socket),
        cmocka_unit_test(
            a_second_daemon_does_without_the_default_port_but_not_without_one_it_was_given),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
