/* The build refuses an include that goes against the direction of dependencies. */
#include "harness.h"

/* Checks a tree that has only this one file. */
static run_result check_tree(const char *folder, const char *header) {
    static int serial;
    const char *root = formatted("tree%d", ++serial), *within = formatted("%s/%s", root, folder);
    require(run_program(ARGS("mkdir", "-p", scratch_path(within)), NULL).status == 0);
    scratch_file(formatted("%s/file.c", within),
                 formatted("#include <stdio.h>\n#include %s\n", header));
    return run_program(ARGS(CMAKE, formatted("-DROOT=%s", scratch_path(root)), "-P",
                            source_path("cmake/CheckLayers.cmake")),
                       NULL);
}

TEST(a_library_is_only_for_its_own_folders) {
    static const struct {
        const char *header, *refused, *allowed;
    } CASES[] = {
        {"<uv.h>", "daemon/core/command", "daemon/ingest"},
        {"<nng/nng.h>", "daemon/core/model", "client/src"},
        {"<msgpack.h>", "daemon/ingest", "proto"},
        {"\"wire_read.h\"", "daemon/session", "proto"},
        {"<sqlite3.h>", "daemon/ingest", "daemon/store"},
        {"<pthread.h>", "daemon/core/analysis", "daemon/session"},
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_library_is_only_for_its_own_folders),
        cmocka_unit_test(a_header_cannot_be_reached_by_its_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
