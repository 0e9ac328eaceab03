/* A hang's state, from the frame thread's counters. */
#include "samples.h"

static json_t *hang_with(double cpu_ms, double kernel_ms, double queue_ms, double minor,
                         double major) {
    source_info info = {.id = 1, .state = STATE_LOST};
    info.hang = (session_hang){
        .length_us = 4250000,
        .thread = {{4e6, cpu_ms * 1e3, kernel_ms * 1e3, queue_ms * 1e3, minor, major}}};
    return json_object_get(answer_json(&info, &(frames){0}, "diagnose 1"), "hang");
}

#define ASSERT_STATE(state, ...)                                                                   \
    assert_string_equal(text_at(hang_with(__VA_ARGS__), "state"), state)

TEST(the_state_is_where_most_of_the_time_went) {
    ASSERT_STATE("blocked", 0, 0, 0, 0, 0);
    ASSERT_STATE("blocked", 900, 0, 100, 5000, 12); /* some work, and then a lock */
    ASSERT_STATE("running", 3990, 0, 10, 300, 0);
    ASSERT_STATE("running", 3990, 3500, 10, 300, 0); /* a loop of system calls */
    ASSERT_STATE("paging", 3990, 3500, 10, 2e6, 0);
    ASSERT_STATE("paging", 80, 70, 5, 100, 900);
}

TEST(a_busy_host_does_not_excuse_an_endless_loop) {
    ASSERT_STATE("running", 300, 0, 3700, 0, 0);
    ASSERT_STATE("starved", 6, 0, 3994, 0, 0);
}

TEST(too_little_evidence_gives_no_state) {
    ASSERT_STATE("running", 3990, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN);
    assert_true(json_is_null(json_object_get(hang_with(0, 0, UNKNOWN, 0, 0), "state")));
    json_t *hang = hang_with(UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN);
    assert_true(json_is_null(json_object_get(hang, "state")));
    assert_true(json_is_null(json_object_get(hang, "phase")));
    assert_contains(text_at(hang, "summary"), "was hung for at least 4.");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_state_is_where_most_of_the_time_went),
        cmocka_unit_test(a_busy_host_does_not_excuse_an_endless_loop),
        cmocka_unit_test(too_little_evidence_gives_no_state),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
