/* The build refuses an include that goes against the direction of dependencies, and a system's
 * own ways outside its layer. */
#include "harness.h"

/* Checks a tree that has only this one file. */
static run_result check_file(const char *folder, const char *text) {
    static int serial;
    const char *root = formatted("tree%d", ++serial), *within = formatted("%s/%s", root, folder);
    require(run_program(ARGS("mkdir", "-p", scratch_path(within)), NULL).status == 0);
    scratch_file(formatted("%s/file.c", within), formatted("#include <stdio.h>\n%s\n", text));
    return run_program(ARGS(CMAKE, formatted("-DROOT=%s", scratch_path(root)), "-P",
                            source_path("cmake/CheckLayers.cmake")),
                       NULL);
}

static run_result check_tree(const char *folder, const char *header) {
    return check_file(folder, formatted("#include %s", header));
}

TEST(a_library_is_only_for_its_own_folders) {
    static const struct {
        const char *header, *refused, *allowed;
    } CASES[] = {
        {"<uv.h>", "daemon/core/command", "daemon/ingest"},
        {"<nng/nng.h>", "daemon/core/model", "client/src/send"},
        {"<msgpack.h>", "daemon/ingest", "proto"},
        {"\"wire_read.h\"", "daemon/session", "proto"},
        {"<sqlite3.h>", "daemon/ingest", "daemon/store"},
        {"<pthread.h>", "daemon/core/analysis", "daemon/core/os/posix"},
        {"<uv.h>", "daemon/core/analysis/gc", "daemon/core/os"},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        run_result refused = check_tree(CASES[i].refused, CASES[i].header);
        assert_int_not_equal(refused.status, 0);
        assert_contains(refused.err, CASES[i].refused);
        assert_int_equal(check_tree(CASES[i].allowed, CASES[i].header).status, 0);
    }
}

TEST(a_header_cannot_be_reached_by_its_path) {
    run_result refused = check_tree("daemon/core/base", "\"../model/frames.h\"");
    assert_int_not_equal(refused.status, 0);
    assert_contains(refused.err, "../model/frames.h");
}

TEST(what_differs_between_systems_is_only_for_an_os_folder) {
    static const struct {
        const char *text, *named, *refused, *allowed;
    } CASES[] = {
        {"#include <unistd.h>", "unistd.h", "tools/cli", "daemon/core/os/posix"},
        {"#  include <sys/queue.h>", "sys/queue.h", "daemon/ingest", "daemon/core/os"},
        {"#include <windows.h>", "windows.h", "client/src/send", "client/src/os/windows"},
        {"#include <pthread.h>", "pthread.h", "tools/demo", "tools/demo/os"},
        {"#include <poll.h>", "poll.h", "tools/remote", "tools/bench"},
        {"x[0] = 1; /* a */ prctl(1); /* b */", "prctl", "daemon/store", "daemon/core/os/linux"},
        {"f(qsort_r(a));", "qsort_r", "daemon/core/query", "tests/unit/query"},
        {"if (!pthread_detach(t)) {}", "pthread_detach", "daemon/ingest", "daemon/core/os/posix"},
        {"f(\"/proc/self/exe\");", "/proc", "tools/cli/run", "daemon/core/os/linux"},
        {"#if defined(_WIN32)", "_WIN32", "client/src/record", "client/src/os"},
        {"strcasecmp(a, b);", "strcasecmp", "tools/capture", "daemon/core/os"},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        run_result refused = check_file(CASES[i].refused, CASES[i].text);
        assert_int_not_equal(refused.status, 0);
        assert_contains(refused.err, CASES[i].named);
        assert_int_equal(check_file(CASES[i].allowed, CASES[i].text).status, 0);
    }
}

TEST(a_comment_a_member_and_a_longer_name_are_not_calls) {
    const char *text = "#include \"os_libc.h\"\n"
                       "/* Unlike fork(), this\n * needs no \"/proc/\". */\n"
                       "sources->open(query_open(a), b.close(), strcasecmp(a, b));";
    assert_int_equal(check_file("daemon/core/query", text).status, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_library_is_only_for_its_own_folders),
        cmocka_unit_test(a_header_cannot_be_reached_by_its_path),
        cmocka_unit_test(what_differs_between_systems_is_only_for_an_os_folder),
        cmocka_unit_test(a_comment_a_member_and_a_longer_name_are_not_calls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
