/* The ways of writing a flag that each program accepted, or refused, at the first release. No line
 * here gets as far as a socket. */
#include "harness.h"
#include "shell_words.h"

static void expect_status(const char *program, int status, const char *const *lines) {
    for (; *lines; lines++) {
        words split;
        fault error;
        require(words_split(*lines, strlen(*lines), &split, &error) && split.count < 15);
        const char *arguments[16] = {program_path(program)};
        memcpy((void *)(arguments + 1), (const void *)split.items, split.count * sizeof(char *));
        run_result result = run_program(arguments, "frame_ms\n16\n17\n");
        if (result.status != status) {
            fail_test("%s %s: status %d: %s", program, *lines, result.status, result.err);
        }
        words_free(&split);
    }
}

TEST(the_cli_takes_its_own_flags_anywhere) {
    expect_status("framewatch", 0,
                  ARGS("-h", "--help stats", "--json --help", "--json stats -", "--version --bogus",
                       "--json --version", "--console=./a.sock stats -", "stats - --console --a/b",
                       "stats --last --console ./a.sock 5s -", "stats --bogus -h",
                       "stats - --last=1s --last 2s", "stats --window -- -", "export - -o -"));
    expect_status("framewatch", 2,
                  ARGS("stats - --console", "stats - --win", "stats - -window", "stats - --version",
                       "stats - --window=1", "stats - --last --window", "stats - -- --window",
                       "stats - -- --console ./a.sock", "export - -o=-", "--console-x help"));
}

TEST(the_daemon_takes_any_number_of_dashes) {
    expect_status("framewatchd", 0,
                  ARGS("-h", "-help", "-version", "---version", "-hang 3s --version",
                       "-hang=3s --hang 4s --version", "--data -5 --version", "--data -h --version",
                       "--data=--x --version", "--alert a=b --alert=c=d --version"));
    expect_status("framewatchd", 2,
                  ARGS("--vers", "version", "--version --", "--version -",
                       "--version --data=", "--version --data ''", "--data --version",
                       "--version --lan=true", "--hang x --hang 3s --version", "--help --bogus"));
}

TEST(the_demo_takes_what_getopt_does) {
    expect_status("framewatch-demo", 0,
                  ARGS("-h", "-hx", "--he", "--v", "--help --bogus", "--sec 1 --fra=2 --q --v",
                       "--server --eu --version", "--server= --version", "--seconds inf --version",
                       "--frames 0x10 --frames 1e3 --version", "coins --no --froz --version"));
    expect_status("framewatch-demo", 2,
                  ARGS("--h", "--se 1 --version", "-version", "--bogus --help",
                       "--quiet=1 --version", "--seconds 0 --seconds 1 --version",
                       "--frames 1.5 --version", "coins --lag", "-- --version", "coins leak",
                       "--quiet"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cli_takes_its_own_flags_anywhere),
        cmocka_unit_test(the_daemon_takes_any_number_of_dashes),
        cmocka_unit_test(the_demo_takes_what_getopt_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
