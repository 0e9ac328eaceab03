#include "check.h"
#include "picker.h"

#define BUDGET_MS (1000.0 / 60)

enum {
    FRAME_CALLS = 60,
};

static frame_pick play(frame_picker *picker, double length_ms, double running_ms) {
    frame_pick pick =
        fwi_pick_frame(picker, &(picked_frame){length_ms * 1e6, running_ms * 1e6, BUDGET_MS * 1e6});
    if (pick != PICK_NONE) {
        fwi_pick_charge(picker, pick, (size_t)(FRAME_CALLS * length_ms / BUDGET_MS) + 2);
    }
    return pick;
}

static int kept_in(frame_picker *picker, double seconds, double length_ms) {
    int kept = 0;
    for (int i = 0; i < (int)(seconds * 1000 / length_ms); i++) {
        kept += play(picker, length_ms, length_ms / 3) != PICK_NONE;
    }
    return kept;
}

TEST(a_short_run_has_many_usual_frames_and_a_long_one_about_one_a_second) {
    frame_picker picker = {0};
    assert_in_range(kept_in(&picker, 5, BUDGET_MS), 20, 45);
    kept_in(&picker, 55, BUDGET_MS);
    assert_in_range(kept_in(&picker, 600, BUDGET_MS), 520, 680);
}

TEST(quick_frames_are_picked_in_runs_that_hold_a_few_samples) {
    frame_picker picker = {0};
    kept_in(&picker, 60, 2);
    assert_in_range(kept_in(&picker, 100, 2), 500, 800);
}

TEST(the_draw_does_not_depend_on_a_frame_or_fall_in_step_with_the_game) {
    frame_picker picker = {0};
    int picks[6] = {0}, all = 0;
    for (int i = 0; i < 600000; i++) {
        bool is_kept = play(&picker, i % 6 ? 6 : 16, i % 6 ? 2 : 9) != PICK_NONE;
        picks[i % 6] += is_kept;
        all += is_kept;
    }
    for (size_t i = 0; i < 6; i++) {
        assert_near((double)picks[i] / all, 1.0 / 6, 0.02);
    }
}

TEST(a_locked_game_may_jitter_but_not_stall) {
    frame_picker picker = {0};
    kept_in(&picker, 5, BUDGET_MS);
    assert_int_not_equal(play(&picker, 1.3 * BUDGET_MS, 6), PICK_SLOW);
    assert_int_equal(play(&picker, 1.4 * BUDGET_MS, 6), PICK_SLOW);
    assert_int_equal(play(&picker, 1.2 * BUDGET_MS, 20), PICK_SLOW);
}

TEST(a_game_that_runs_free_is_slow_as_soon_as_it_is_late) {
    frame_picker picker = {0};
    kept_in(&picker, 5, 8);
    assert_int_equal(play(&picker, 1.05 * BUDGET_MS, 3), PICK_SLOW);
}

TEST(a_slow_frame_brings_more_usual_ones) {
    frame_picker picker = {0};
    kept_in(&picker, 60, BUDGET_MS);
    play(&picker, 50, 40);
    assert_in_range(kept_in(&picker, 2, BUDGET_MS), 5, 16);
}

TEST(a_game_that_is_always_slow_sends_little_and_its_hitches_are_still_kept) {
    frame_picker picker = {0};
    kept_in(&picker, 60, 2 * BUDGET_MS);
    assert_in_range(kept_in(&picker, 100, 2 * BUDGET_MS), 100, 500);
    assert_int_equal(play(&picker, 100, 90), PICK_SLOW);
}

TEST(endless_hitches_stay_within_the_allowance) {
    frame_picker picker = {0};
    double calls = 0, seconds = 0;
    for (int i = 0; i < 100000; i++) {
        double length_ns = i % 3 ? 5e6 : 60e6;
        frame_pick pick = fwi_pick_frame(&picker, &(picked_frame){length_ns, 0, BUDGET_MS * 1e6});
        if (pick != PICK_NONE) {
            fwi_pick_charge(&picker, pick, 2000);
            calls += 2000;
        }
        seconds += length_ns / 1e9;
    }
    assert_near(calls / seconds, 4100, 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_short_run_has_many_usual_frames_and_a_long_one_about_one_a_second),
        cmocka_unit_test(quick_frames_are_picked_in_runs_that_hold_a_few_samples),
        cmocka_unit_test(the_draw_does_not_depend_on_a_frame_or_fall_in_step_with_the_game),
        cmocka_unit_test(a_locked_game_may_jitter_but_not_stall),
        cmocka_unit_test(a_game_that_runs_free_is_slow_as_soon_as_it_is_late),
        cmocka_unit_test(a_slow_frame_brings_more_usual_ones),
        cmocka_unit_test(a_game_that_is_always_slow_sends_little_and_its_hitches_are_still_kept),
        cmocka_unit_test(endless_hitches_stay_within_the_allowance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
