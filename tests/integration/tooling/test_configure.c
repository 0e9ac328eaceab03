/* What configuring says about a dependency that it cannot use. */
#include "host_tools.h"

/* Configures the client alone, with an nng.h that has only its version. */
static run_result configure_with_nng(int major) {
    const char *root = scratch_path(formatted("nng%d", major));
    shell_output(formatted("mkdir -p %s/nng; echo '#define NNG_MAJOR_VERSION %d' > %s/nng/nng.h",
                           root, major, root));
    return run_program(ARGS(CMAKE, "-S", source_path("."), "-B", formatted("%s/build", root),
                            formatted("-DCMAKE_C_COMPILER=%s", C_COMPILER),
                            "-DFRAMEWATCH_CLIENT_ONLY=ON",
                            formatted("-DFRAMEWATCH_NNG_INCLUDE_DIR=%s", root)),
                       NULL);
}

TEST(nng_2_is_refused_by_name) {
    skip_without("make");
    run_result refused = configure_with_nng(2);
    assert_int_not_equal(refused.status, 0);
    assert_contains(refused.err, "does not build with nng 2");
    assert_int_equal(configure_with_nng(1).status, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nng_2_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
