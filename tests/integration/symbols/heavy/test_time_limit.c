/* Symbols that are never read to their end. It takes the reader's whole minute. */
#include "sampled_game.h"

TEST(a_report_does_not_wait_for_the_reader_and_later_says_that_it_gave_up) {
    const char *id = play_game(*state, compile_blocking_game("blocking"));
    found_names early = names_of(*state, id);
    assert_string_equal(early.text, NO_NAMES);
    assert_contains(early.problems, "still being read");
    WAIT_UNTIL(!strstr(names_of(*state, id).problems, "still being read"));
    assert_contains(names_of(*state, id).problems, "could not be read in 60 s");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_report_does_not_wait_for_the_reader_and_later_says_that_it_gave_up),
    };
    return cmocka_run_group_tests(tests, start_shared_daemon, daemon_teardown);
}
