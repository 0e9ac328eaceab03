/* A game that takes framewatch from a git URL, with FetchContent. */
#include "outside.h"

#include <signal.h>

/* What the game's project has made of its settings, in files named after `$1`. */
#define DESCRIBE                                                                                   \
    "describe() { grep -v '^[#/]' out/CMakeCache.txt | sort > $1.cache; "                          \
    "grep '\"command.*game.cpp' out/compile_commands.json > $1.flags; "                            \
    "(cd out; ctest -N | grep -i 'test.*:') | grep -v find > $1.tests; "                           \
    "grep -v '^set(CPACK_BUILD_SOURCE_DIRS' out/CPackConfig.cmake > $1.cpack; }; "

TEST(the_game_streams_to_the_installed_daemon) {
    test_daemon daemon = outside_daemon(outside_prefix());
    outside_expect_diagnosis("out/game");
    assert_int_equal(daemon_stop(&daemon, SIGTERM), 0);
}

TEST(only_the_library_that_the_game_links_is_built) {
    assert_string_equal(
        outside_shell("cd out/_deps/framewatch-build; find . -name CMakeFiles -prune "
                      "-o -type f '(' -name '*.a' -o -perm -u+x ')' -print"),
        "./lib/libframewatch.a\n");
}

TEST(the_games_flags_tests_and_package_are_as_they_were) {
    outside_shell("sed 's/ -I[^ ]*framewatch-src.client.include//' with.flags | tr -s ' ' > rest; "
                  "tr -s ' ' < without.flags | diff - rest; "
                  "diff without.tests with.tests; diff without.cpack with.cpack");
}

TEST(the_games_cache_gains_only_framewatchs_own_entries_and_those_of_c) {
    /* The rest come from the game's own use of FetchContent, and from CMake's own counting. */
    const char *changed = outside_shell(
        "comm -3 without.cache with.cache | tr -d '\\t' | grep -v -E -e "
        "'^(FRAMEWATCH|framewatch)_' "
        "-e '^CMAKE_(C_|HAVE_LIBC_PTHREAD)' -e '^FIND_PACKAGE_MESSAGE_DETAILS_Threads' "
        "-e '^($|GAME_|FETCHCONTENT_|GIT_|CMAKE_NUMBER_OF_MAKEFILES)' || true");
    assert_string_equal(changed, "");
}

TEST(the_game_installs_framewatch_only_if_it_asks_to) {
    assert_string_equal(
        outside_shell("cmake --install out --prefix alone >&2; find alone ! -type d"),
        "alone/bin/game\n");
    outside_shell(
        "cmake out -DFRAMEWATCH_INSTALL=ON -DBUILD_SHARED_LIBS=ON -DCMAKE_INSTALL_LIBDIR=lib; "
        "cmake --build out; cmake --install out --prefix both; "
        "ls both/lib/libframewatch.so.0 both/include/framewatch.h; "
        "grep '^Version: [0-9]' both/lib/pkgconfig/framewatch.pc");
}

int main(void) {
    skip_all_without(ARGS("git", "c++", "make"));
    /* A repository of the files as they are now, which needs no .git in the checkout. */
    outside_shell("export GIT_CONFIG_GLOBAL=/dev/null GIT_DIR=$PWD/framewatch.git; "
                  "git init -q --bare -b main; mkdir -p $GIT_DIR/info; "
                  "echo \"/${BUILD#\"$SOURCE\"}\" > $GIT_DIR/info/exclude; cd \"$SOURCE\"; "
                  "git --work-tree=. add -A; "
                  "git --work-tree=. -c user.name=test -c user.email= commit -q -m 'All of it'");
    outside_shell(DESCRIBE "cmake -S game -B out; cmake out; describe without; "
                           "cmake out -DGAME_TAKES=git -DGAME_URL=file://$PWD/framewatch.git; "
                           "describe with; cmake --build out -j 2");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_game_streams_to_the_installed_daemon),
        cmocka_unit_test(only_the_library_that_the_game_links_is_built),
        cmocka_unit_test(the_games_flags_tests_and_package_are_as_they_were),
        cmocka_unit_test(the_games_cache_gains_only_framewatchs_own_entries_and_those_of_c),
        cmocka_unit_test(the_game_installs_framewatch_only_if_it_asks_to),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
