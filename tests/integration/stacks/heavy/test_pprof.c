/* Opens an exported profile with the real `go tool pprof`. */
#include "host_tools.h"
#include "sampled_file.h"

static const char *pprof(const char *view, const char *option, const char *path) {
    run_result result = run_program(ARGS("go", "tool", "pprof", view, option, path), NULL);
    assert_string_equal(result.err, "");
    assert_int_equal(result.status, 0);
    return result.out;
}

TEST(pprof_reads_the_functions_their_lines_and_the_labels) {
    const char *file = save_game(stalling_game("load", 40, 900), "game.fws");
    const char *path = scratch_path("game.pprof");
    assert_int_equal(cli(NULL, ARGS("export", file, "-o", path)).status, 0);
    assert_contains(pprof("-top", "-lines", path), "load /home/a/src/game.c:212");
    assert_contains(pprof("-traces", "-tagfocus=state=file", path),
                    "read\n             load\n             update\n             main\n");
    assert_null(strstr(pprof("-top", "-tagfocus=state=running", path), "load"));

    const char *top = pprof("-top", "-unit=ms", path), *row = strstr(top, "cum%\n");
    require(row);
    assert_near(strtod(row + strlen("cum%\n"), NULL), 30 * 40, 40);
}

int main(void) {
    skip_all_without(ARGS("go"));
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pprof_reads_the_functions_their_lines_and_the_labels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
