#include "scene.h"

#include "heap_floor.h"

static bool collected[SCENE_FRAMES];

static frames collected_heap(size_t count) {
    frames set = scene_start(count);
    scene_allocate_steadily(&set, 2000);
    scene_collect(&set, 4 * MB, 0, collected);
    scene_fill(&set, SERIES_HEAP_LIMIT, "", 100 * MB);
    return set;
}

/* Adds `bytes` to the heap, evenly, between two shares of its length. */
static void retain(frames *set, double bytes, double from, double to) {
    double *heap = scene_series(set, SERIES_HEAP, "");
    EACH_ROW(set) {
        double progress = ((double)row / (double)set->count - from) / (to - from);
        heap[row] += rint(bytes * fmin(1, fmax(0, progress)));
    }
}

/* Frees the frames. */
static heap_floor judge(frames *set) {
    causes study = scene_study(set);
    heap_floor found = heap_floor_judge(&study);
    scene_end(set, &study);
    return found;
}

static heap_floor judge_retention(size_t count, double bytes, double from, double to) {
    frames set = collected_heap(count);
    retain(&set, bytes, from, to);
    return judge(&set);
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

TEST(a_leak_is_found_after_a_far_larger_warm_up) {
    frames set = collected_heap(SCENE_FRAMES);
    retain(&set, 80 * MB, 0, 0.2);
    retain(&set, 20 * MB, 0, 1);
    heap_floor found = judge(&set);
    assert_int_equal(found.trend, FLOOR_LEAKING);
    assert_near(found.bytes_per_s, 20 * MB / 14.4, 0.03 * MB);
}

TEST(a_curved_warm_up_is_no_leak_whatever_its_length) {
    for (int percent = 10; percent <= 55; percent += 3) {
        for (int halves = 1; halves <= 4; halves++) {
            frames set = collected_heap(SCENE_FRAMES);
            double *heap = scene_series(&set, SERIES_HEAP, "");
            EACH_ROW(&set) {
                double left = fmax(0, 1 - 100.0 * (double)row / (double)set.count / percent);
                heap[row] += rint(60 * MB * (1 - pow(left, halves / 2.0)));
            }
            assert_int_equal(judge(&set).trend, FLOOR_WARMED_UP);
        }
    }
}

TEST(a_brief_spike_is_not_taken_for_the_only_major_collection) {
    for (int tenths = 0; tenths <= 9; tenths += 3) {
        frames set = collected_heap(SCENE_FRAMES);
        retain(&set, 10 * MB, 0, 1);
        retain(&set, 40 * MB, tenths / 10.0, tenths / 10.0 + 0.002);
        retain(&set, -40 * MB, tenths / 10.0 + 0.003, tenths / 10.0 + 0.0031);
        assert_int_equal(judge(&set).trend, FLOOR_LEAKING);
    }
}

TEST(frames_without_a_heap_figure_hide_no_leak) {
    frames set = collected_heap(SCENE_FRAMES);
    retain(&set, 10 * MB, 0, 1);
    double *heap = scene_series(&set, SERIES_HEAP, "");
    EACH_ROW(&set) {
        heap[row] = row % 7 == 0 ? UNKNOWN : heap[row];
    }
    assert_int_equal(judge(&set).trend, FLOOR_LEAKING);
}

TEST(growth_that_is_given_back_is_no_leak) {
    for (int percent = 55; percent <= 95; percent += 10) {
        frames set = collected_heap(SCENE_FRAMES);
        retain(&set, 20 * MB, 0, percent / 100.0);
        retain(&set, -20 * MB, percent / 100.0, percent / 100.0 + 0.001);
        assert_int_not_equal(judge(&set).trend, FLOOR_LEAKING);
    }
}

/* Each minor collection promotes 3 MB, which the major ones free. */
static frames promoting_heap(size_t minors_per_major) {
    frames set = collected_heap(SCENE_FRAMES);
    double *heap = scene_series(&set, SERIES_HEAP, "");
    size_t minors = 0;
    EACH_ROW(&set) {
        minors = (minors + collected[row]) % minors_per_major;
        heap[row] += 3 * MB * (double)minors;
    }
    return set;
}

TEST(a_leak_shows_under_promoted_garbage_five_times_its_size) {
    for (size_t minors = 12; minors <= 18; minors++) {
        frames set = promoting_heap(minors);
        assert_int_equal(judge(&set).trend, FLOOR_LEVEL);
        set = promoting_heap(minors);
        retain(&set, 10 * MB, 0, 1);
        heap_floor found = judge(&set);
        assert_int_equal(found.trend, FLOOR_LEAKING);
        assert_near(found.bytes_per_s, 10 * MB / 14.4, 0.05 * MB);
    }
}

TEST(one_major_collection_settles_nothing) {
    frames set = promoting_heap(50);
    assert_int_equal(judge(&set).trend, FLOOR_UNCLEAR);
}

/* Bursts of objects that live for 30 frames, and so are alive at some collections. */
static frames churning_heap(uint64_t seed) {
    frames set = scene_start(SCENE_FRAMES);
    double *allocs = scene_series(&set, SERIES_ALLOCS, "");
    double *heap = scene_series(&set, SERIES_HEAP, "");
    double alive_bytes = 0;
    double bytes = 0;
    double burst = 0;
    EACH_ROW(&set) {
        burst = row % 15 == 0 ? (double)random_below(&seed, 3) * 12000 : burst;
        allocs[row] = burst + 3;
        alive_bytes += (allocs[row] - (row >= 30 ? allocs[row - 30] : 0)) * OBJECT_BYTES;
        bytes += allocs[row] * OBJECT_BYTES;
        bytes = bytes - alive_bytes > 100 * MB ? alive_bytes : bytes;
        heap[row] = 20 * MB + bytes;
    }
    return set;
}

TEST(a_leak_shows_among_short_lived_objects_that_outweigh_it) {
    for (uint64_t seed = 1; seed <= 20; seed++) {
        frames set = churning_heap(seed);
        assert_int_not_equal(judge(&set).trend, FLOOR_LEAKING);
        set = churning_heap(seed);
        retain(&set, 15 * MB, 0, 1);
        assert_int_equal(judge(&set).trend, FLOOR_LEAKING);
    }
}

TEST(growth_since_the_only_collection_may_be_garbage) {
    frames set = scene_start(SCENE_FRAMES);
    scene_fill(&set, SERIES_HEAP, "", 2 * MB);
    retain(&set, 1 * MB, 0, 1);
    scene_series(&set, SERIES_GC_COUNT, "")[0] = 1;
    assert_int_equal(judge(&set).trend, FLOOR_UNKNOWN);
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
        cmocka_unit_test(a_leak_is_found_after_a_far_larger_warm_up),
        cmocka_unit_test(a_curved_warm_up_is_no_leak_whatever_its_length),
        cmocka_unit_test(a_brief_spike_is_not_taken_for_the_only_major_collection),
        cmocka_unit_test(frames_without_a_heap_figure_hide_no_leak),
        cmocka_unit_test(growth_that_is_given_back_is_no_leak),
        cmocka_unit_test(a_leak_shows_under_promoted_garbage_five_times_its_size),
        cmocka_unit_test(one_major_collection_settles_nothing),
        cmocka_unit_test(a_leak_shows_among_short_lived_objects_that_outweigh_it),
        cmocka_unit_test(growth_since_the_only_collection_may_be_garbage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
