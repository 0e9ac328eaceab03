/* The client built for macOS with zig, against Apple's C headers. Nothing here can run it. */
#include "cross_build.h"

TEST(the_client_and_a_game_link_with_no_warning) {
    /* zig builds its runtime once, and keeps it here. */
    setenv("ZIG_GLOBAL_CACHE_DIR", formatted("%s/zig-cache", getenv("TOOLS")), 1);
    setenv("ZIG_LOCAL_CACHE_DIR", scratch_path("zig-cache"), 1);
    cross_build_as_subproject("macos-aarch64");
    cross_shell("cmake --build game --target framewatch_shared");
    /* The magic number of 64-bit Mach-O, then the processor type of arm64. */
    assert_string_equal(cross_shell("od -An -tx4 -N8 game/static_game"), " feedfacf 0100000c\n");
}

int main(void) {
    cross_require(ARGS("zig"));
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_client_and_a_game_link_with_no_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
