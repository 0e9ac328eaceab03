/* Everything that is installed, built by clang on conda-forge's current nng and msgpack-c. */
#include "outside.h"

#include <signal.h>
#include <unistd.h>

#define LIBRARIES BUILD_FOLDER "/conda-forge"
#define FIND_LIBRARY "export PKG_CONFIG_PATH=$PWD/made/lib/pkgconfig; "

TEST(a_game_streams_to_the_daemon_however_it_links) {
    /* Unoptimised, to build in a third of the time. */
    outside_shell("cmake -S \"$SOURCE\" -B out -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=None "
                  "-DFRAMEWATCH_WERROR=ON -DFRAMEWATCH_TESTS=OFF -DCMAKE_INSTALL_LIBDIR=lib "
                  "'-DCMAKE_PREFIX_PATH=" LIBRARIES "'; cmake --build out -j 2; "
                  "cmake --install out --prefix \"$PWD/made\"");
    const char *loaded = outside_shell("ldd made/bin/framewatchd");
    assert_contains(loaded, LIBRARIES "/lib/libnng.so");
    assert_contains(loaded, LIBRARIES "/lib/libmsgpack-c.so");

    test_daemon daemon = outside_daemon(scratch_path("made"));
    outside_expect_diagnosis(FIND_LIBRARY "$CC game/game.c -o shared $(pkg-config --cflags --libs "
                                          "framewatch); LD_LIBRARY_PATH=made/lib ./shared");
    outside_expect_diagnosis(FIND_LIBRARY
                             "$CC game/game.c -o static $(pkg-config --static --cflags --libs "
                             "framewatch | sed s/-lframewatch/-l:libframewatch.a/); "
                             "./static");
    outside_expect_diagnosis("cmake -S game -B found -DGAME_TAKES=client_static "
                             "-DCMAKE_PREFIX_PATH=$PWD/made; cmake --build found; found/game");
    assert_int_equal(daemon_stop(&daemon, SIGTERM), 0);
}

int main(void) {
    skip_all_without(ARGS("clang", "c++", "make", "pkg-config"));
    if (access(LIBRARIES "/include/msgpack.h", F_OK) != 0) {
        print_message("skipped: tools/test.sh --all makes " LIBRARIES " if it has micromamba\n");
        return 77;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_game_streams_to_the_daemon_however_it_links),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
