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

/* Each frame works for 3 ms, and waits for the rest. */
static void assert_limiter_is_named_unless_hung(double (*frame_us)(int frame)) {
    enum {
        FRAMES = 3000
    };
    frames set = {0};
    for (int frame = 0; frame < FRAMES; frame++) {
        add_frames(&set, 1, frame_us(frame));
        frames_ensure_series(&set, SERIES_BUSY, "")->values[frame] = 3000;
    }
    source_info info = {.id = 1, .state = STATE_HUNG};
    assert_contains(answer(&info, &set, "diagnose 1 --json"), "limiter");
    info.hang = (session_hang){.length_us = 3000000, .frame = FRAMES};
    assert_null(strstr(answer(&info, &set, "diagnose 1 --json"), "limiter"));
    frames_free(&set);
}

static double at_another_rate(int frame) {
    return 50000 + frame % 7;
}

static double by_turns(int frame) {
    return frame % 2 ? 8000 : 25333;
}

static double changing_rate(int frame) {
    return frame < 1500 ? 16667 : 33333;
}

static double skipping_a_refresh(int frame) {
    return frame % 60 == 30 ? 33333 : 16667;
}

TEST(a_hung_game_is_not_told_to_look_at_its_frame_limiter) {
    assert_limiter_is_named_unless_hung(at_another_rate);
    assert_limiter_is_named_unless_hung(by_turns);
    assert_limiter_is_named_unless_hung(changing_rate);
    assert_limiter_is_named_unless_hung(skipping_a_refresh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_state_is_where_most_of_the_time_went),
        cmocka_unit_test(a_busy_host_does_not_excuse_an_endless_loop),
        cmocka_unit_test(too_little_evidence_gives_no_state),
        cmocka_unit_test(a_hung_game_is_not_told_to_look_at_its_frame_limiter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
