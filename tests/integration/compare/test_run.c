#include "recordings.h"

#include <glob.h>
#include <signal.h>
#include <unistd.h>

static int use_scratch_folder(void **state) {
    (void)state;
    return setenv("TMPDIR", scratch_folder(), 1);
}

static size_t count_matches(const char *pattern) {
    glob_t found = {0};
    size_t count = glob(pattern, 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    globfree(&found);
    return count;
}

/* A game that notes the daemon's pid, leaves a child in a session of its own, and then does this.
 */
static const char *untidy_game(const char *then) {
    const char *pids = scratch_path("pids");
    unlink(pids);
    return formatted("setsid sleep 100 & child=$!; daemon=$('%s' status --json | "
                     "sed 's/.*\"pid\":\\([0-9]*\\).*/\\1/'); echo $$ $child $daemon >'%s.new'; "
                     "mv '%s.new' '%s'; %s",
                     program_path("framewatch"), pids, pids, pids, then);
}

static bool all_are_gone(void) {
    char *rest = (char *)file_text(scratch_path("pids"));
    bool gone = true;
    for (int i = 0; i < 3; i++) {
        pid_t process = (pid_t)strtol(rest, &rest, 10);
        require(process > 0);
        gone = gone && kill(process, 0) != 0;
    }
    return gone;
}

static void assert_nothing_is_left(void) {
    assert_true(all_are_gone());
    assert_int_equal(count_matches(scratch_path("framewatch-run-*")), 0);
}

static const char *demo(const char *arguments) {
    return formatted("'%s' %s", program_path("framewatch-demo"), arguments);
}

TEST(rules_decide_the_exit_status_and_the_recording_is_saved) {
    const char *saved = scratch_path("run.fws");
    json_t *reply =
        verdict_json(NULL, 1,
                     ARGS("run", "--check", "frames == 120", "--check", "fps > 1e6", "-o", saved,
                          "--", "sh", "-c", untidy_game(demo("healthy --frames 120"))));
    assert_true(
        json_is_true(json_object_get(json_array_get(array_at(reply, "rules"), 0), "passed")));
    assert_nothing_is_left();
    assert_near(number_at(cli_json(NULL, ARGS("stats", saved)), "frames"), 120, 0);
}

TEST(a_game_that_fails_is_an_error) {
    static const char *const CASES[][2] = {{"ulimit -c 0; kill -SEGV $$", "crashed with signal 11"},
                                           {"exit 7", "exit status 7"},
                                           {"true", "never connected"}};
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        run_result run = cli(NULL, ARGS("run", "--", "sh", "-c", untidy_game(CASES[i][0])));
        assert_int_equal(run.status, 2);
        assert_contains(run.err, CASES[i][1]);
        assert_nothing_is_left();
    }
    assert_contains(cli(NULL, ARGS("run", "--", scratch_path("absent"))).err, "cannot start");
    assert_contains(cli(NULL, ARGS("run", "--timeout=100ms", "--", "sleep", "100")).err,
                    "timed out");
}

TEST(a_game_that_says_no_goodbye_is_inconclusive) {
    const char *game =
        formatted("%s & until '%s' check last 'frames > 0' >/dev/null 2>&1; do sleep "
                  "0.1; done; kill -KILL $!",
                  demo("healthy --seconds 100 --quiet"), program_path("framewatch"));
    json_t *reply =
        verdict_json(NULL, 3, ARGS("run", "--check", "fps > 0", "--", "sh", "-c", game));
    assert_contains(text_at(reply, "summary"), "is lost");
}

TEST(a_signal_ends_even_a_game_that_ignores_it) {
    static const int SIGNALS[] = {SIGINT, SIGTERM, SIGKILL};
    for (size_t i = 0; i < sizeof SIGNALS / sizeof *SIGNALS; i++) {
        const char *game =
            formatted("%s%s", i == 0 ? "trap '' TERM; " : "", untidy_game("sleep 100"));
        pid_t run = process_start(ARGS(program_path("framewatch"), "run", "--", "sh", "-c", game),
                                  scratch_path("run.log"));
        WAIT_UNTIL(access(scratch_path("pids"), F_OK) == 0);
        kill(run, SIGNALS[i]);
        assert_int_equal(process_wait(run), 128 + SIGNALS[i]);
        if (SIGNALS[i] != SIGKILL) {
            assert_nothing_is_left();
        }
        WAIT_UNTIL(all_are_gone());
    }
}

TEST(a_mistyped_flag_is_refused_before_the_game_starts) {
    static const char *const FLAGS[] = {"--skip=soon", "--target-fps=0", "--frames=9",
                                        "--to=25:61"};
    const char *sign = scratch_path("started");
    for (size_t i = 0; i < sizeof FLAGS / sizeof *FLAGS; i++) {
        json_t *reply = verdict_json(NULL, 2, ARGS("run", FLAGS[i], "--", "touch", sign));
        assert_string_equal(text_at(json_object_get(reply, "error"), "code"), "usage");
        assert_int_equal(count_matches(sign), 0);
    }
    verdict_json(NULL, 2, ARGS("run", "--skip=5s", "--window", "--to=03:12", "--", "touch", sign));
    assert_int_equal(count_matches(sign), 1);
}

TEST(junit_shows_a_game_that_fails_as_an_error) {
    run_result run =
        cli(NULL, ARGS("run", "--junit", "--check", "fps > 1", "--", "sh", "-c", "exit 7"));
    assert_int_equal(run.status, 2);
    assert_contains(run.err, "exit status 7");
    assert_contains(run.out, "tests=\"1\" failures=\"0\" errors=\"1\"");
    assert_contains(run.out, "<error message=\"'sh' failed with exit status 7\">");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rules_decide_the_exit_status_and_the_recording_is_saved),
        cmocka_unit_test(a_game_that_fails_is_an_error),
        cmocka_unit_test(a_game_that_says_no_goodbye_is_inconclusive),
        cmocka_unit_test(a_signal_ends_even_a_game_that_ignores_it),
        cmocka_unit_test(a_mistyped_flag_is_refused_before_the_game_starts),
        cmocka_unit_test(junit_shows_a_game_that_fails_as_an_error),
    };
    return cmocka_run_group_tests(tests, use_scratch_folder, NULL);
}
