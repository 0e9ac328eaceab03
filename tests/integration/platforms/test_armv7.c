/* The client as part of a game's project for 32-bit Arm, as on Android, under qemu-user. */
#include "foreign_game.h"

#define GAME_COMMAND "qemu-arm -L /usr/arm-linux-gnueabihf game/static_game"

static int build(void **state) {
    (void)state;
    cross_build_as_subproject("linux-armv7");
    return 0;
}

TEST(known_frames_arrive_exactly_through_a_restart) {
    expect_known_frames(GAME_COMMAND, "static_game");
}

TEST(the_clocks_agree_with_wall_time) {
    expect_clocks_agree(GAME_COMMAND);
}

TEST(fetched_dependencies_add_no_option_or_flag_to_the_parent) {
    /* The three are what the test itself passed. */
    assert_string_equal(
        cross_shell(
            "cmake -LA -N game | sed -n '/^\\(NNG\\|MSGPACK\\|CPACK\\|BUILD_\\)/s/:.*//p' | "
            "sed '/^NNG_\\(ENABLE_HTTP\\|TRANSPORT_WS\\|TRANSPORT_INPROC\\)$/d'"),
        "");
    assert_string_equal(cross_shell("sed -n 's/^C_\\(FLAGS\\|DEFINES\\) = *//p' "
                                    "game/CMakeFiles/static_game.dir/flags.make | xargs"),
                        "-O1\n");
}

TEST(fetched_dependencies_add_no_test_package_or_installed_file_to_the_parent) {
    assert_contains(cross_shell("cd game; ctest -N"), "Total Tests: 0");
    assert_string_equal(
        cross_shell("mkdir prefix; cmake --install game --prefix prefix >/dev/null; "
                    "find game -name 'CPack*'; "
                    "find prefix -name '*nng*' -o -name '*msgpack*'"),
        "");
}

TEST(a_folder_without_the_sources_is_refused_with_the_cause) {
    assert_contains(cross_shell("mkdir empty; ! cmake -S \"$SOURCE\" -B refused $FETCH "
                                "-DFETCHCONTENT_SOURCE_DIR_FRAMEWATCH_NNG=\"$PWD/empty\" 2>&1"),
                    "FETCHCONTENT_SOURCE_DIR_FRAMEWATCH_NNG");
}

int main(void) {
    unsetenv("CMAKE_GENERATOR");
    unsetenv("CFLAGS");
    cross_require(ARGS("arm-linux-gnueabihf-gcc", "qemu-arm"));
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_frames_arrive_exactly_through_a_restart),
        cmocka_unit_test(the_clocks_agree_with_wall_time),
        cmocka_unit_test(fetched_dependencies_add_no_option_or_flag_to_the_parent),
        cmocka_unit_test(fetched_dependencies_add_no_test_package_or_installed_file_to_the_parent),
        cmocka_unit_test(a_folder_without_the_sources_is_refused_with_the_cause),
    };
    return cmocka_run_group_tests(tests, build, NULL);
}
