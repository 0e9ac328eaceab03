/* Real games that hang, each a child of the test, from the game's thread to the diagnosis. */
#include "framewatch.h"
#include "harness.h"

#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    GAME_SECONDS = 120, /* then it stops by itself */
    TOUCHED_BYTES = 1 << 20,
    PAGE_BYTES = 4096,
};

static const char *this_program;
static volatile sig_atomic_t is_released;

static void release(int signal_number) {
    is_released = signal_number;
}

static void touch_new_pages(void) {
    char *pages =
        mmap(NULL, TOUCHED_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (size_t at = 0; pages != MAP_FAILED && at < TOUCHED_BYTES; at += PAGE_BYTES) {
        pages[at] = 1;
    }
    munmap(pages, TOUCHED_BYTES);
}

/* Plays some frames, and hangs in `save` until SIGUSR1 lets it play on or SIGUSR2 has it close. An
 * empty `url` is the environment's. */
static int play(const char *url, const char *how, long frame_count) {
    alarm(GAME_SECONDS);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = release}, NULL);
    sigaction(SIGUSR2, &(struct sigaction){.sa_handler = release}, NULL);
    fw_client *fw = fw_open(&(fw_options){.app = "arena", .url = url[0] ? url : NULL});
    fw_id save = fw_phase(fw, "save");
    fw_section(fw, "lobby");
    fw_frame(fw);
    for (long frame = 1; frame <= frame_count; frame++) {
        fw_section(fw, frame <= frame_count / 2 ? "lobby" : "match");
        usleep(200);
        fw_frame(fw);
    }
    fw_begin(fw, save);
    while (!is_released) {
        if (strcmp(how, "blocked") == 0) {
            sleep(1);
        } else if (strcmp(how, "paging") == 0) {
            touch_new_pages();
        } else if (strcmp(how, "exits") == 0) {
            sleep(4);
            _exit(!fw_flush(fw, GAME_SECONDS * 1000));
        }
    }
    fw_end(fw, save);
    while (is_released == SIGUSR1) {
        fw_frame(fw);
        usleep(10000);
    }
    fw_close(fw);
    return 0;
}

static test_daemon start_daemon(void) {
    test_daemon daemon = daemon_prepare(ARGS("--hang", "1s", "--lost", "1h"));
    daemon_start(&daemon);
    return daemon;
}

static json_t *hang_in(const test_daemon *daemon, const char *const *line) {
    return json_object_get(parsed_json(cli(daemon, line).out), "hang");
}

static json_t *hang_of(const test_daemon *daemon, const char *spelling) {
    return hang_in(daemon, ARGS("diagnose", spelling, "--json"));
}

static bool is_hung_as(const test_daemon *daemon, const char *state) {
    const char *found = json_string_value(json_object_get(hang_of(daemon, "last"), "state"));
    return found && strcmp(found, state) == 0;
}

static pid_t start_hung(const test_daemon *daemon, const char *how, const char *frame_count) {
    pid_t game = process_start(ARGS(this_program, daemon->ipc_url, how, frame_count),
                               scratch_path("game.log"));
    WAIT_UNTIL(is_hung_as(daemon, how));
    return game;
}

static void kill_game(pid_t game) {
    kill(game, SIGKILL);
    process_wait(game);
}

static void assert_leads_with_hang(const test_daemon *daemon, const char *spelling,
                                   double least_ms) {
    json_t *hang = hang_of(daemon, spelling);
    assert_string_equal(text_at(hang, "phase"), "save");
    assert_string_equal(text_at(hang, "state"), "blocked");
    assert_true(number_at(hang, "ms") >= least_ms);
    assert_true(json_is_null(json_object_get(hang, "stack")));
    assert_contains(cli(daemon, ARGS("diagnose", spelling)).out, "dropped\n\nHang ");
    run_result checked = cli(daemon, ARGS("check", spelling, "frames >= 0", "--allow-incomplete"));
    assert_int_equal(checked.status, 3);
    assert_contains(checked.out, "hung in 'save' for at least");
}

static void follow_a_killed_hang(const char *frame_count) {
    test_daemon daemon = start_daemon();
    pid_t game = start_hung(&daemon, "blocked", frame_count);
    WAIT_UNTIL(number_at(hang_of(&daemon, "1"), "ms") > 2600);
    assert_leads_with_hang(&daemon, "1", 2600);
    kill_game(game);
    daemon_stop(&daemon, SIGKILL);
    daemon_start(&daemon);
    assert_string_equal(text_at(only_session(&daemon), "state"), "lost");
    assert_leads_with_hang(&daemon, "1", 1000);

    double stored_ms = number_at(hang_of(&daemon, "1"), "ms");
    const char *path = scratch_path(formatted("hung-%s.fws", frame_count));
    cli_json(&daemon, ARGS("export", "1", "-o", path));
    assert_leads_with_hang(NULL, path, stored_ms);
    cli_json(&daemon, ARGS("import", path));
    assert_leads_with_hang(&daemon, "2", stored_ms);
    assert_int_equal(daemon_stop(&daemon, SIGTERM), 0);
}

TEST(a_hang_outlives_its_game_the_daemon_and_a_session_file) {
    follow_a_killed_hang("200");
}

TEST(so_does_a_hang_in_the_first_frame) {
    follow_a_killed_hang("0");
}

TEST(frames_that_stop_short_of_the_hang_do_not_have_it) {
    test_daemon daemon = start_daemon();
    kill_game(start_hung(&daemon, "blocked", "200"));
    assert_true(
        json_is_null(hang_in(&daemon, ARGS("diagnose", "1", "--frames", ":199", "--json"))));
    assert_true(
        json_is_null(hang_in(&daemon, ARGS("diagnose", "1", "--section", "lobby", "--json"))));
    assert_true(
        json_is_object(hang_in(&daemon, ARGS("diagnose", "1", "--section", "match", "--json"))));
    assert_true(json_is_object(hang_in(&daemon, ARGS("diagnose", "1", "--window", "--json"))));
    const char *start = scratch_path("start.fws"), *end = scratch_path("end.fws");
    cli_json(&daemon, ARGS("export", "1", "--frames", ":199", "-o", start));
    cli_json(&daemon, ARGS("export", "1", "--frames", "150:", "-o", end));
    assert_true(json_is_null(hang_of(NULL, start)));
    assert_true(json_is_object(hang_of(NULL, end)));
    assert_int_equal(daemon_stop(&daemon, SIGTERM), 0);
}

TEST(a_hang_that_ended_is_a_long_frame_and_a_slow_shutdown_is_no_hang) {
    test_daemon daemon = start_daemon();
    pid_t game = start_hung(&daemon, "running", "30");
    kill(game, SIGUSR1);
    WAIT_UNTIL(number_at(only_session(&daemon), "frames") > 31);
    kill_game(game);
    game = start_hung(&daemon, "paging", "30");
    kill(game, SIGUSR2);
    assert_int_equal(process_wait(game), 0);
    daemon_stop(&daemon, SIGTERM);
    daemon_start(&daemon);
    assert_true(json_is_null(hang_of(&daemon, "1")));
    assert_true(number_at(cli_json(&daemon, ARGS("stats", "1")), "max_ms") >= 1000);
    assert_true(json_is_null(hang_of(&daemon, "2")));
    assert_int_equal(daemon_stop(&daemon, SIGTERM), 0);
}

TEST(run_does_not_pass_a_game_that_exits_while_hung) {
    run_result ran = cli(NULL, ARGS("run", "--", this_program, "", "exits", "200"));
    assert_int_equal(ran.status, 3);
    assert_contains(ran.out, "hung in 'save'");
}

int main(int count, char **arguments) {
    if (count == 4) {
        return play(arguments[1], arguments[2], strtol(arguments[3], NULL, 10));
    }
    this_program = arguments[0];
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hang_outlives_its_game_the_daemon_and_a_session_file),
        cmocka_unit_test(so_does_a_hang_in_the_first_frame),
        cmocka_unit_test(frames_that_stop_short_of_the_hang_do_not_have_it),
        cmocka_unit_test(a_hang_that_ended_is_a_long_frame_and_a_slow_shutdown_is_no_hang),
        cmocka_unit_test(run_does_not_pass_a_game_that_exits_while_hung),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
