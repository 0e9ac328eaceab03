/* framewatch.hpp as installed, under both compilers. */
#include "outside.h"

#include <signal.h>

#define STRICT                                                                                     \
    " -std=c++11 -fno-exceptions -fno-rtti -Wall -Wextra -Wpedantic -Wold-style-cast -Wshadow "    \
    "-Wconversion -Werror -Iprefix/include -pthread "

static const char *const COMPILERS[] = {"g++", "clang++"};

/* The milliseconds that a column has in a frame of the newest session. */
static double cell_ms(int frame, const char *column) {
    return strtod(
        outside_shell(formatted(
            "framewatch export last --format csv | awk -F, '/^#/ { next } !at { for (i = 1; "
            "i <= NF; i++) if ($i == \"%s\") at = i } $1 == \"%d\" { print $at; found = at } "
            "END { exit !found }'",
            column, frame)),
        NULL);
}

TEST(each_guard_times_its_scope_and_the_handle_ends_the_session) {
    test_daemon daemon = outside_daemon(outside_prefix());
    for (size_t i = 0; i < 2; i++) {
        outside_shell(
            formatted("export LD_LIBRARY_PATH=prefix/" LIBRARY_FOLDER "; %s" STRICT
                      "game/guards.cpp -o guards -L$LD_LIBRARY_PATH -lframewatch; ./guards",
                      COMPILERS[i]));
        json_t *session =
            json_array_get(array_at(cli_json(&daemon, ARGS("sessions")), "sessions"), i);
        assert_string_equal(text_at(session, "state"), "ended");
        assert_near(number_at(session, "frames"), 3, 0);
        /* Each with a tenth to spare, for a clock that was calibrated only a moment ago. */
        assert_true(cell_ms(0, "update_ms") > 1.8 && cell_ms(0, "physics_ms") == 0);
        assert_true(cell_ms(1, "update_ms") > 1.8 && cell_ms(1, "physics_ms") > 2.7);
        assert_true(cell_ms(2, "update_ms") == 0 && cell_ms(2, "physics_ms") == 0);
        assert_true(cell_ms(0, "track.render_ms") > 3.6 && cell_ms(2, "track.render_ms") == 0);
        assert_true(cell_ms(2, "track.audio_ms") > 3.6 && cell_ms(0, "track.audio_ms") == 0);
    }
    assert_int_equal(daemon_stop(&daemon, SIGTERM), 0);
}

TEST(a_mistake_that_would_time_nothing_or_close_twice_does_not_pass) {
    static const char *const MISTAKES[][2] = {
        {"framewatch::phase_scope(fw, 1);", "unused"},
        {"framewatch::track_scope{fw, 1};", "unused"},
        {"fw_close(fw);", "deleted"},
    };
    for (size_t i = 0; i < 2 * sizeof MISTAKES / sizeof *MISTAKES; i++) {
        scratch_file(
            "mistake.cpp",
            formatted("#include <framewatch.hpp>\nvoid play(framewatch::client &fw) { %s }\n",
                      MISTAKES[i / 2][0]));
        assert_contains(outside_shell(formatted("! %s" STRICT "-fsyntax-only mistake.cpp 2>&1",
                                                COMPILERS[i % 2])),
                        MISTAKES[i / 2][1]);
    }
}

TEST(a_disabled_build_has_no_symbol_to_link_even_unoptimised) {
    static const char *const BUILDS[] = {
        "g++" STRICT "game/guards.cpp",
        "clang++" STRICT "game/guards.cpp",
        "gcc -Iprefix/include \"$SOURCE/tests/integration/client/programs/every_call.c\"",
        "clang -Iprefix/include \"$SOURCE/tests/integration/client/programs/every_call.c\"",
    };
    for (size_t i = 0; i < sizeof BUILDS / sizeof *BUILDS; i++) {
        const char *symbols = outside_shell(
            formatted("%s -O0 -DFRAMEWATCH_DISABLE -o off; ./off; nm -gC off", BUILDS[i]));
        assert_contains(symbols, " main\n");
        assert_null(strstr(symbols, " fw_"));
        assert_null(strstr(symbols, "_scope::"));
    }
}

int main(void) {
    skip_all_without(ARGS("gcc", "g++", "clang", "clang++", "nm"));
    outside_prefix();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_guard_times_its_scope_and_the_handle_ends_the_session),
        cmocka_unit_test(a_mistake_that_would_time_nothing_or_close_twice_does_not_pass),
        cmocka_unit_test(a_disabled_build_has_no_symbol_to_link_even_unoptimised),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
