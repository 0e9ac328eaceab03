/* The client on the versions that FRAMEWATCH_FETCH_DEPS pins, as conda-forge builds them. */
#include "foreign_game.h"

enum {
    /* The game's and the sender, then nng's: two for tasks, and one each to expire, poll, resolve
     * and reap. */
    FEWEST_THREADS = 8,
};

static int build(void **state) {
    (void)state;
    cross_shell("cmake -S \"$GAME\" -B game -DFRAMEWATCH_SOURCE=\"$SOURCE\" -DFRAMEWATCH_WERROR=ON "
                "-DCMAKE_PREFIX_PATH=\"$TOOLS/conda\"; cmake --build game --target static_game");
    return 0;
}

TEST(known_frames_arrive_exactly_through_a_restart) {
    expect_known_frames("game/static_game", "static_game");
}

TEST(nng_starts_the_fewest_threads_that_it_can) {
    assert_int_equal(threads_while_connected("game/static_game"), FEWEST_THREADS);
}

int main(void) {
    cross_require(ARGS("tools/conda/lib/libnng.so"));
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_frames_arrive_exactly_through_a_restart),
        cmocka_unit_test(nng_starts_the_fewest_threads_that_it_can),
    };
    return cmocka_run_group_tests(tests, build, NULL);
}
