/* Games outside the checkout, built against an installed copy in each usual way. */
#include "fake_daemon.h"
#include "host_tools.h"

#define STRICT "-Wall -Wextra -Wconversion -Wshadow -pedantic -Werror"

/* The script has the installed tree in $P and a game's source in $GAME. */
static const char *shell(const char *script) {
    static bool installed;
    if (!installed) {
        installed = true;
        shell(CMAKE " --install '" CLIENT_BUILD_FOLDER
                    "' --prefix \"$P.first\"; mv \"$P.first\" \"$P\"");
    }
    const char *setting =
        formatted("cd '%s'; P=$PWD/prefix; GAME='%s'; export LD_LIBRARY_PATH=\"$P/" LIBRARY_FOLDER
                  "\"; export PKG_CONFIG_PATH=\"$LD_LIBRARY_PATH/pkgconfig\"",
                  scratch_folder(), source_path("tests/integration/client/programs/every_call.c"));
    return shell_output(formatted("%s; %s", setting, script));
}

static void need(const char *program) {
    if (SANITIZED) {
        skip();
    }
    skip_without(program);
}

static void expect_game_streams(const char *build) {
    fake_daemon *daemon = fake_new();
    fake_start(daemon);
    shell(formatted("%s; FRAMEWATCH_URL='%s' ./game", build, fake_url(daemon)));
    assert_true(fake_heard(daemon)->frames == 1 && fake_heard(daemon)->bye);
    assert_contains(fake_heard(daemon)->meta, "app=game ");
    fake_free(daemon);
}

TEST(a_c99_game_builds_through_pkg_config) {
    need("pkg-config");
    expect_game_streams(C_COMPILER " -std=c99 " STRICT
                                   " \"$GAME\" -o game $(pkg-config --cflags --libs framewatch)");
    expect_game_streams(
        C_COMPILER
        " -DFRAMEWATCH_NO_INLINE \"$GAME\" -o game $(pkg-config --static --cflags --libs "
        "framewatch | sed s/-lframewatch/-l:libframewatch.a/)");
}

TEST(a_cpp_game_builds) {
    need("c++");
    expect_game_streams(
        "c++ -std=c++11 " STRICT
        " -x c++ \"$GAME\" -o game -I\"$P/include\" -L\"$LD_LIBRARY_PATH\" -lframewatch");
    shell("c++ -std=c++11 " STRICT
          " -DFRAMEWATCH_DISABLE -x c++ \"$GAME\" -o game -I\"$P/include\"; ./game");
}

TEST(a_game_builds_through_find_package) {
    need("make");
    scratch_file("CMakeLists.txt",
                 "cmake_minimum_required(VERSION 3.16)\nproject(game C)\n"
                 "find_package(framewatch 0.1 REQUIRED)\nadd_executable(game ${GAME})\n"
                 "target_link_libraries(game framewatch::${KIND})\n");
    for (int is_static = 0; is_static < 2; is_static++) {
        expect_game_streams(
            formatted(CMAKE " -B build -DCMAKE_C_COMPILER=" C_COMPILER
                            " -DCMAKE_PREFIX_PATH=\"$P\" -DGAME=\"$GAME\" -DKIND=client%s; " CMAKE
                            " --build build; cp build/game game",
                      is_static ? "_static" : ""));
    }
}

TEST(a_disabled_build_needs_no_library_and_keeps_no_symbol) {
    need("nm");
    const char *symbols = shell(
        C_COMPILER " -std=c99 -O1 " STRICT
                   " -DFRAMEWATCH_DISABLE \"$GAME\" -o game -I\"$P/include\"; ./game; nm game");
    assert_contains(symbols, " main");
    assert_null(strstr(symbols, " fw_"));
}

TEST(the_libraries_define_no_name_that_a_game_might_have) {
    need("nm");
    assert_string_equal(shell("nm -D --defined-only \"$LD_LIBRARY_PATH/libframewatch.so.0\" > "
                              "shared; grep -q ' fw_frame$' shared; sed '/ fw_/d' shared"),
                        "");
    assert_string_equal(shell("nm -Ag --defined-only \"$LD_LIBRARY_PATH/libframewatch.a\" > "
                              "static; grep -q ' fw_frame$' static; sed '/ fwi*_/d' static"),
                        "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_c99_game_builds_through_pkg_config),
        cmocka_unit_test(a_cpp_game_builds),
        cmocka_unit_test(a_game_builds_through_find_package),
        cmocka_unit_test(a_disabled_build_needs_no_library_and_keeps_no_symbol),
        cmocka_unit_test(the_libraries_define_no_name_that_a_game_might_have),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
