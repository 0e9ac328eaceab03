#include "scene.h"

#include "summary.h"
#include "window.h"

/* Frames at a few lengths around the budget, each with work that is some share of it. */
static frames random_loop(uint64_t *seed) {
    static const double BUDGETS[] = {1, 1, 1, 0.6, 1.2, 2, 1.08, 0.2, 9};
    frames set = {0};
    frames_add_rows(&set, 20 + random_below(seed, 900));
    size_t first = random_below(seed, 6), kinds = 1 + random_below(seed, 4);
    double jitter = 0.1 * random_fraction(seed), work_share = 0.2 + random_fraction(seed);
    bool by_turns = random_below(seed, 2);
    EACH_ROW(&set) {
        double budgets = BUDGETS[first + (by_turns ? row % kinds : random_below(seed, kinds))];
        set.number[row] = (int64_t)row;
        set.frame_us[row] = rint((budgets + jitter * (random_fraction(seed) - 0.5)) * BUDGET_US);
        scene_series(&set, SERIES_PHASE, "update")[row] =
            rint(set.frame_us[row] * fmin(1, work_share * (0.5 + random_fraction(seed))));
    }
    return set;
}

TEST(frames_that_come_in_blocks_are_judged_as_each_frame_is) {
    uint64_t seed = 1;
    int loops[LOOP_UNEVEN + 1] = {0};
    for (int round = 0; round < 300; round++) {
        frames set = random_loop(&seed);
        causes study = scene_study(&set);
        summary total = summary_start(BUDGET_US);
        for (int64_t first = 0, end; first < (int64_t)set.count; first = end) {
            frames block = {0};
            end = first + 1 + (int64_t)random_below(&seed, 100);
            frames_append_rows(&block, &set, (frame_range){first, end});
            summary_add(&total, &block);
            frames_free(&block);
        }
        pacing judged = pacing_judge(&total.pacing, &total.frame_us);
        int64_t slow = 0, hitches = 0;
        EACH_ROW(&set) {
            bool is_hitch = set.frame_us[row] > study.load.pacing.hitch_us;
            assert_true(!is_hitch || workload_is_slow(&study.load, row));
            slow += workload_is_slow(&study.load, row);
            hitches += is_hitch;
        }
        assert_int_equal(judged.slow_frames, slow);
        assert_int_equal(judged.hitches, hitches);
        assert_int_equal(judged.pattern, study.load.pacing.pattern);
        loops[judged.loop]++;
        summary_free(&total);
        scene_end(&set, &study);
    }
    assert_true(loops[LOOP_FREE] > 0 && loops[LOOP_LOCKED] > 0 && loops[LOOP_UNEVEN] > 0);
}

TEST(p99_without_a_finding_is_that_of_the_frames_without_it) {
    uint64_t seed = 2;
    for (size_t spikes = 5; spikes < 120; spikes += 7) {
        frames set = scene_start(SCENE_FRAMES);
        for (size_t i = 0; i < spikes; i++) {
            scene_add_work(&set, i % 2 ? "render" : "update", 10 + 19 * i,
                           (i % 2 ? 20 : 60) * MS + 9 * MS * random_fraction(&seed));
        }
        causes study = scene_study(&set);
        findings found = findings_gather(&study);
        require(found.count == 2);
        double frame_us[SCENE_FRAMES];
        EACH_ROW(&set) {
            frame_us[row] = set.frame_us[row] > 50 * MS ? 6 * MS : set.frame_us[row];
        }
        sort_rising(frame_us, SCENE_FRAMES);
        assert_near(found.items[0].p99_without_us, frame_us[SCENE_FRAMES * 99 / 100], 0.05 * MS);
        findings_free(&found);
        scene_end(&set, &study);
    }
}

TEST(a_running_session_counts_hitches_by_its_own_kind_of_loop) {
    for (int uneven = 0; uneven < 2; uneven++) {
        frames set = {0};
        frames_add_rows(&set, 300);
        EACH_ROW(&set) {
            set.number[row] = (int64_t)row;
            set.frame_us[row] = rint((row % 2 ? 1.8 : uneven ? 0.2 : 1) * BUDGET_US);
        }
        frame_window window = {.size = 300};
        window_add(&window, &set, (frame_range){0, 300});
        assert_int_equal(window_hitch_us(&window, &(source_info){0}, &set) > set.frame_us[1],
                         uneven);
        frames_free(&window.rows);
        frames_free(&set);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_that_come_in_blocks_are_judged_as_each_frame_is),
        cmocka_unit_test(p99_without_a_finding_is_that_of_the_frames_without_it),
        cmocka_unit_test(a_running_session_counts_hitches_by_its_own_kind_of_loop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
