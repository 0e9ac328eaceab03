#include "scene.h"

#include "heap_floor.h"

static bool collected[SCENE_FRAMES];

/* A collected heap that retains `bytes` more, evenly, between two shares of its length. */
static heap_floor judge_retention(size_t count, double bytes, double from, double to) {
    frames set = scene_start(count);
    scene_allocate_steadily(&set, 2000);
    scene_collect(&set, 4 * MB, 0, collected);
    scene_fill(&set, SERIES_HEAP_LIMIT, "", 100 * MB);
    double *heap = scene_series(&set, SERIES_HEAP, "");
    EACH_ROW(&set) {
        double progress = ((double)row / (double)count - from) / (to - from);
        heap[row] += rint(bytes * fmin(1, fmax(0, progress)));
    }
    causes study = scene_study(&set);
    heap_floor found = heap_floor_judge(&study);
    scene_end(&set, &study);
    return found;
}

TEST(a_leak_has_its_rate_and_the_time_left_to_the_limit) {
    heap_floor found = judge_retention(SCENE_FRAMES, 14.4 * MB, 0, 1);
    assert_int_equal(found.trend, FLOOR_LEAKING);
    assert_near(found.bytes_per_s, 1 * MB, 0.02 * MB);
    assert_near(found.us_to_limit, (100 - 20 - 14.4) * 1e6, 2e6);
}

TEST(a_leak_may_begin_late) {
    assert_int_equal(judge_retention(SCENE_FRAMES, 10 * MB, 0.55, 1).trend, FLOOR_LEAKING);
}

TEST(growth_that_stops_is_warm_up) {
    for (int tenths = 1; tenths <= 7; tenths++) {
        assert_int_equal(judge_retention(SCENE_FRAMES, 20 * MB, 0, tenths / 10.0).trend,
                         FLOOR_WARMED_UP);
    }
}

TEST(one_step_up_is_no_leak_wherever_it_comes) {
    for (int tenths = 1; tenths <= 9; tenths++) {
        heap_floor found =
            judge_retention(SCENE_FRAMES, 20 * MB, tenths / 10.0, tenths / 10.0 + 0.001);
        assert_int_not_equal(found.trend, FLOOR_LEAKING);
        assert_false(is_known(found.us_to_limit));
    }
}

TEST(a_slight_rise_or_a_short_run_is_too_little_evidence) {
    assert_int_equal(judge_retention(SCENE_FRAMES, 1 * MB, 0, 1).trend, FLOOR_UNCLEAR);
    assert_int_equal(judge_retention(300, 20 * MB, 0, 1).trend, FLOOR_UNKNOWN);
}

TEST(garbage_that_is_not_yet_collected_is_no_leak_unless_the_heap_doubles) {
    const double allocs[] = {30, 600};
    for (size_t i = 0; i < 2; i++) {
        frames set = scene_start(SCENE_FRAMES);
        scene_allocate_steadily(&set, allocs[i]);
        scene_collect(&set, INFINITY, 0, collected);
        causes study = scene_study(&set);
        assert_int_equal(study.heap.shape, HEAP_GROWING);
        assert_int_equal(heap_floor_judge(&study).trend, i == 0 ? FLOOR_UNKNOWN : FLOOR_LEAKING);
        scene_end(&set, &study);
    }
}

TEST(a_tiny_heap_that_no_collector_has_needed_to_visit_is_no_leak) {
    frames set = scene_start(SCENE_FRAMES);
    scene_fill(&set, SERIES_ALLOCS, "", 3);
    double *heap = scene_series(&set, SERIES_HEAP, "");
    EACH_ROW(&set) {
        heap[row] = 4096 + 3 * OBJECT_BYTES * (double)row;
    }
    causes study = scene_study(&set);
    assert_int_equal(heap_floor_judge(&study).trend, FLOOR_UNKNOWN);
    scene_end(&set, &study);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_leak_has_its_rate_and_the_time_left_to_the_limit),
        cmocka_unit_test(a_leak_may_begin_late),
        cmocka_unit_test(growth_that_stops_is_warm_up),
        cmocka_unit_test(one_step_up_is_no_leak_wherever_it_comes),
        cmocka_unit_test(a_slight_rise_or_a_short_run_is_too_little_evidence),
        cmocka_unit_test(garbage_that_is_not_yet_collected_is_no_leak_unless_the_heap_doubles),
        cmocka_unit_test(a_tiny_heap_that_no_collector_has_needed_to_visit_is_no_leak),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
