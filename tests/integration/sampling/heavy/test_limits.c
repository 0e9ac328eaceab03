/* Where the sampler cannot work, it says why and the game goes on. */
#include "heard_stacks.h"
#include "host_tools.h"

#include <sys/utsname.h>

TEST(without_libunwind_the_frames_still_arrive) {
    struct utsname system;
    uname(&system);
    scratch_file(formatted("libunwind-%s.so.8", system.machine), "not a library");
    const char *error = run_sampled(
        ARGS("env", formatted("LD_LIBRARY_PATH=%s", scratch_folder()), AWKWARD_GAME, "plain", "0"));
    assert_contains(error, "Install libunwind8");
    assert_int_equal(heard(ANY_FRAME, ANY_STATE, "").count, 0);
}

TEST(a_signal_stack_that_is_too_small_gets_no_signal) {
    assert_contains(run_sampled(ARGS(AWKWARD_GAME, "tiny_signal_stack", "1")), "Give it 8 KB");
    expect_heard(ANY_FRAME, SAMPLE_ON_SLEEP, "awkward_game>");
}

TEST(an_older_kernel_gets_no_timer) {
    skip_without("setarch");
    assert_contains(run_sampled(ARGS("setarch", "--uname-2.6", AWKWARD_GAME, "plain", "1")),
                    "before Linux 5.9");
    expect_heard(ANY_FRAME, SAMPLE_ON_SLEEP, "awkward_game>");
}

TEST(after_setuid_only_running_code_is_sampled) {
    assert_contains(run_sampled(ARGS(AWKWARD_GAME, "undumpable", "1")), "No stacks of waits");
    expect_heard(ANY_FRAME, SAMPLE_RUNNING, "awkward_game>");
}

TEST(an_on_time_frame_makes_no_system_call_but_the_return_from_the_signal) {
    run_sampled(ARGS(AWKWARD_GAME, "sealed", "0"));
    expect_heard(ANY_FRAME, SAMPLE_RUNNING, "awkward_game>");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_libunwind_the_frames_still_arrive),
        cmocka_unit_test(a_signal_stack_that_is_too_small_gets_no_signal),
        cmocka_unit_test(an_older_kernel_gets_no_timer),
        cmocka_unit_test(after_setuid_only_running_code_is_sampled),
        cmocka_unit_test(an_on_time_frame_makes_no_system_call_but_the_return_from_the_signal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
