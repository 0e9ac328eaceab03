/* Platforms that zig compiles for, with their own C headers, and that nothing here runs. */
#include "cross_build.h"

TEST(the_client_and_a_game_link_for_macos_with_no_warning) {
    cross_build_as_subproject("macos-aarch64");
    cross_shell("cmake --build game --target framewatch_shared");
    /* The magic number of 64-bit Mach-O, then the processor type of arm64. */
    assert_string_equal(cross_shell("od -An -tx4 -N8 game/static_game"), " feedfacf 0100000c\n");
}

/* Its ABI, which Android's emulators share, aligns 64-bit fields to 4 bytes. */
TEST(the_frame_path_has_aligned_atomics_on_32_bit_x86) {
    cross_shell("zig cc -target x86-linux-gnu -std=c11 -O1 -Watomic-alignment -Werror "
                "-I\"$SOURCE/client/include\" -I\"$SOURCE/proto\" "
                "-I\"$SOURCE/client/src/os\" "
                "-c \"$SOURCE/client/src/record/frame.c\" -o frame.o");
}

int main(void) {
    cross_require(ARGS("zig"));
    /* zig builds its runtime once, and keeps it here. */
    setenv("ZIG_GLOBAL_CACHE_DIR", formatted("%s/zig-cache", getenv("TOOLS")), 1);
    setenv("ZIG_LOCAL_CACHE_DIR", scratch_path("zig-cache"), 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_client_and_a_game_link_for_macos_with_no_warning),
        cmocka_unit_test(the_frame_path_has_aligned_atomics_on_32_bit_x86),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
