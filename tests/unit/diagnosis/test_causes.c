#include "scene.h"

static bool collected[SCENE_FRAMES];

/* Studies and ends a scene. The finding's pointers are of no use afterwards. */
static finding expect_verdict(frames *set, pattern shape, cause verdict) {
    causes study = scene_study(set);
    findings found = findings_gather(&study);
    assert_string_equal(pattern_name(study.load.pacing.pattern), pattern_name(shape));
    assert_string_equal(cause_name(found.cause), cause_name(verdict));
    assert_int_equal(found.count == 0, verdict == CAUSE_NONE);
    finding top = found.count > 0 ? found.items[0] : (finding){0};
    findings_free(&found);
    scene_end(set, &study);
    return top;
}

static void add_spikes(frames *set, const char *phase, size_t period, double us) {
    for (size_t row = period - 1; row < set->count; row += period) {
        scene_add_work(set, phase, row, us);
    }
}

TEST(a_pause_is_blamed_on_the_collector_and_not_on_the_phase_that_it_interrupted) {
    frames set = scene_start(SCENE_FRAMES);
    scene_allocate_in_bursts(&set);
    size_t count = scene_collect(&set, 1 * MB, 42 * MS, collected);
    finding top = expect_verdict(&set, PATTERN_SPIKES, CAUSE_GC);
    assert_int_equal(top.frames, count);
    assert_false(top.suspected);
    assert_near(top.p99_without_us, 6.2 * MS, 0.2 * MS);
}

/* A page at the display's rate, whose heap is read in every third frame and whose collections cost
 * its callbacks nothing. Returns how many they are. */
static size_t play_in_a_browser(frames *set) {
    scene_allocate_steadily(set, 500);
    size_t count = scene_collect(set, 2 * MB, 0, collected);
    double *busy_us = scene_series(set, SERIES_BUSY, "");
    double *heap = scene_series(set, SERIES_HEAP, "");
    EACH_ROW(set) {
        heap[row] = heap[row - row % 3];
        busy_us[row] = set->frame_us[row];
        set->frame_us[row] = rint(BUDGET_US);
    }
    return count;
}

TEST(a_collection_between_callbacks_is_blamed_for_the_late_start_and_placed_there) {
    frames set = scene_start(SCENE_FRAMES);
    size_t count = play_in_a_browser(&set);
    EACH_ROW(&set) {
        set.frame_us[row] += collected[row] ? 30 * MS : 0;
    }
    causes study = scene_study(&set);
    assert_near((double)study.collections.count, (double)count, 1);
    for (size_t i = 0; i < study.collections.count; i++) {
        size_t row = study.collections.items[i].row;
        assert_true(collected[row]);
        assert_int_equal(causes_blame(&study, row).cause, CAUSE_GC);
        assert_near(study.pause_us[row], 30 * MS, 1 * MS);
    }
    scene_end(&set, &study);
}

TEST(late_starts_that_meet_collections_only_by_chance_stay_waiting) {
    for (size_t period = 7; period < 60; period += 4) {
        frames set = scene_start(SCENE_FRAMES);
        play_in_a_browser(&set);
        for (size_t row = period; row < set.count; row += period) {
            set.frame_us[row] += 30 * MS;
        }
        causes study = scene_study(&set);
        for (size_t row = period; row < set.count; row += period) {
            assert_int_equal(causes_blame(&study, row).cause, CAUSE_OTHER);
        }
        scene_end(&set, &study);
    }
}

TEST(a_cheap_collection_is_not_blamed_for_a_logic_spike_in_its_frame) {
    frames set = scene_start(SCENE_FRAMES);
    scene_allocate_steadily(&set, 2000);
    scene_collect(&set, 1 * MB, 0.3 * MS, collected);
    add_spikes(&set, "update", 30, 25 * MS);
    size_t coincidences = 0;
    EACH_ROW(&set) {
        coincidences += collected[row] && row % 30 == 29;
    }
    assert_true(coincidences > 5);
    finding top = expect_verdict(&set, PATTERN_SPIKES, CAUSE_LOGIC);
    assert_int_equal(top.frames, SCENE_FRAMES / 30);
    assert_int_equal(top.beat.frames, 30);
    assert_true(top.beat.exact);
}

TEST(one_spike_that_allocates_and_so_sets_off_a_cheap_collection_is_logic) {
    frames set = scene_start(SCENE_FRAMES);
    scene_allocate_steadily(&set, 2000);
    scene_series(&set, SERIES_ALLOCS, "")[1000] = 15000;
    scene_collect(&set, 1 * MB, 0.3 * MS, collected);
    scene_add_work(&set, "update", 1000, 200 * MS);
    assert_true(collected[1000]);
    expect_verdict(&set, PATTERN_SPIKES, CAUSE_LOGIC);
}

TEST(a_second_cause_with_a_quarter_of_the_slow_frames_makes_it_mixed) {
    const size_t render_spikes[] = {9, 10};
    for (size_t i = 0; i < 2; i++) {
        frames set = scene_start(SCENE_FRAMES);
        add_spikes(&set, "update", SCENE_FRAMES / 30, 25 * MS);
        for (size_t spike = 0; spike < render_spikes[i]; spike++) {
            scene_add_work(&set, "render", 5 + 100 * spike, 200 * MS);
        }
        finding top = expect_verdict(&set, PATTERN_SPIKES, i == 0 ? CAUSE_LOGIC : CAUSE_MIXED);
        assert_int_equal(top.cause, CAUSE_RENDER);
    }
}

TEST(physics_gets_its_cost_per_entity) {
    frames set = scene_start(SCENE_FRAMES);
    double *entities = scene_series(&set, SERIES_COUNTER, "entities");
    EACH_ROW(&set) {
        entities[row] = 2 * (double)row;
        scene_add_work(&set, "physics", row, 3 * entities[row]);
    }
    finding top = expect_verdict(&set, PATTERN_INTERMITTENT, CAUSE_PHYSICS);
    assert_near(top.driver.us_per_unit, 3, 0.01);
    assert_true(top.in_stretches);
}

TEST(a_constant_load_gets_its_mean_cost) {
    frames set = scene_start(SCENE_FRAMES);
    scene_fill(&set, SERIES_COUNTER, "pairs", 10000);
    add_spikes(&set, "physics", 1, 28 * MS);
    finding top = expect_verdict(&set, PATTERN_SUSTAINED, CAUSE_PHYSICS);
    assert_false(top.driver.follows);
    assert_near(top.driver.us_per_unit, 3, 0.01);
}

TEST(small_spikes_between_the_beats_do_not_hide_the_period) {
    uint64_t seed = 6;
    frames set = scene_start(SCENE_FRAMES);
    add_spikes(&set, "update", 30, 60 * MS);
    for (int i = 0; i < 35; i++) {
        scene_add_work(&set, "update", random_below(&seed, set.count), 11.5 * MS);
    }
    assert_int_equal(expect_verdict(&set, PATTERN_SPIKES, CAUSE_LOGIC).beat.frames, 30);
}

TEST(a_game_that_is_never_on_time_is_blamed_on_its_largest_phase) {
    frames set = scene_start(SCENE_FRAMES);
    add_spikes(&set, "render", 1, 16 * MS);
    assert_int_equal(expect_verdict(&set, PATTERN_SUSTAINED, CAUSE_RENDER).frames, SCENE_FRAMES);
}

TEST(a_healthy_game_locked_to_vsync_gets_no_finding) {
    frames set = scene_start(SCENE_FRAMES);
    scene_allocate_steadily(&set, 2000);
    scene_collect(&set, 1 * MB, 2 * MS, collected);
    scene_lock_to_vsync(&set);
    expect_verdict(&set, PATTERN_HEALTHY, CAUSE_NONE);
}

TEST(the_wait_after_a_missed_vsync_is_blamed_on_the_work_that_missed_it) {
    frames set = scene_start(SCENE_FRAMES);
    add_spikes(&set, "render", 1, 9 * MS);
    add_spikes(&set, "update", 40, 3 * MS);
    scene_lock_to_vsync(&set);
    finding top = expect_verdict(&set, PATTERN_SPIKES, CAUSE_LOGIC);
    assert_near(top.p99_without_us, BUDGET_US, 1.5 * MS);
}

TEST(idle_time_is_never_blamed_on_the_games_work) {
    frames set = scene_start(SCENE_FRAMES);
    add_spikes(&set, "sleep", 40, 30 * MS);
    expect_verdict(&set, PATTERN_SPIKES, CAUSE_OTHER);
}

TEST(a_track_that_runs_a_frame_behind_is_named_as_the_limit) {
    const char *const names[] = {"render_thread", "gpu", "streaming"};
    const cause verdicts[] = {CAUSE_RENDER, CAUSE_GPU, CAUSE_IO};
    for (size_t i = 0; i < 3; i++) {
        frames set = scene_start(SCENE_FRAMES);
        scene_fill(&set, SERIES_TRACK, names[i], 4 * MS);
        for (size_t row = 10; row + 1 < set.count; row += 40) {
            scene_series(&set, SERIES_TRACK, names[i])[row] = 40 * MS;
            scene_add_work(&set, "wait", row + 1, 34 * MS);
        }
        expect_verdict(&set, PATTERN_SPIKES, verdicts[i]);
    }
}

TEST(a_long_track_is_not_blamed_for_a_frame_that_its_own_phases_explain) {
    const double tracks_us[] = {40 * MS, 190 * MS};
    for (size_t i = 0; i < 4; i++) {
        frames set = scene_start(SCENE_FRAMES);
        add_spikes(&set, "update", 40, 34 * MS);
        for (size_t row = 39; row < set.count; row += 40) {
            scene_series(&set, SERIES_TRACK, "streaming")[row] = tracks_us[i % 2];
        }
        if (i >= 2) {
            scene_lock_to_vsync(&set);
        }
        expect_verdict(&set, PATTERN_SPIKES, CAUSE_LOGIC);
    }
}

TEST(two_phases_of_one_kind_are_two_findings_with_the_costlier_first) {
    frames set = scene_start(SCENE_FRAMES);
    add_spikes(&set, "update", 100, 20 * MS);
    scene_add_work(&set, "ai", 1234, 900 * MS);
    causes study = scene_study(&set);
    findings found = findings_gather(&study);
    assert_int_equal(found.cause, CAUSE_LOGIC);
    require(found.count == 2);
    assert_string_equal(found.items[0].part->series->name, "ai");
    assert_string_equal(found.items[1].part->series->name, "update");
    assert_int_equal(found.items[1].frames, SCENE_FRAMES / 100);
    findings_free(&found);
    scene_end(&set, &study);
}

TEST(one_small_hitch_is_only_listed_and_a_freeze_never_is) {
    const struct {
        size_t frames;
        double added_us;
        pattern shape;
    } cases[] = {{600, 40 * MS, PATTERN_HEALTHY},
                 {600, 50 * MS, PATTERN_SPIKES},
                 {60000, 200 * MS, PATTERN_HEALTHY},
                 {60000, 300 * MS, PATTERN_SPIKES}};
    for (size_t i = 0; i < 4; i++) {
        frames set = scene_start(cases[i].frames);
        scene_add_work(&set, "update", 300, cases[i].added_us);
        expect_verdict(&set, cases[i].shape,
                       cases[i].shape == PATTERN_HEALTHY ? CAUSE_NONE : CAUSE_LOGIC);
    }
}

TEST(a_busy_track_is_not_blamed_for_the_game_threads_spike) {
    frames set = scene_start(SCENE_FRAMES);
    scene_fill(&set, SERIES_TRACK, "gpu", 15 * MS);
    add_spikes(&set, "update", 40, 20 * MS);
    expect_verdict(&set, PATTERN_SPIKES, CAUSE_LOGIC);
}

TEST(a_shader_compile_is_io_even_where_it_sets_off_a_collection) {
    frames set = scene_start(SCENE_FRAMES);
    scene_allocate_steadily(&set, 2000);
    scene_collect(&set, 1 * MB, 1 * MS, collected);
    size_t row = 500;
    while (!collected[row]) {
        row++;
    }
    scene_add_work(&set, "shader_compile", row, 120 * MS);
    expect_verdict(&set, PATTERN_SPIKES, CAUSE_IO);
}

TEST(a_loop_that_sleeps_to_its_rate_is_judged_on_busy_time) {
    const size_t periods[] = {1, 10};
    const double overruns_us[] = {11.5 * MS, 14 * MS};
    for (size_t i = 0; i < 2; i++) {
        frames set = scene_start(SCENE_FRAMES);
        add_spikes(&set, "physics", periods[i], overruns_us[i]);
        double *busy_us = scene_series(&set, SERIES_BUSY, "");
        EACH_ROW(&set) {
            busy_us[row] = set.frame_us[row];
            set.frame_us[row] = fmax(busy_us[row], rint(BUDGET_US));
        }
        expect_verdict(&set, i == 0 ? PATTERN_SUSTAINED : PATTERN_INTERMITTENT, CAUSE_PHYSICS);
    }
}

TEST(with_no_usable_heap_only_heavy_allocation_makes_gc_a_suspect) {
    const double allocs[] = {800, 3};
    for (size_t i = 0; i < 2; i++) {
        frames set = scene_start(SCENE_FRAMES);
        scene_fill(&set, SERIES_ALLOCS, "", allocs[i]);
        scene_fill(&set, SERIES_HEAP, "", 10 * MB);
        add_spikes(&set, "update", 50, 40 * MS);
        finding top = expect_verdict(&set, PATTERN_SPIKES, i == 0 ? CAUSE_GC : CAUSE_LOGIC);
        assert_int_equal(top.suspected, i == 0);
    }
}

TEST(a_reported_pause_is_weighed_against_the_rest_of_the_spike) {
    const double pauses_us[] = {25 * MS, 15 * MS};
    for (size_t i = 0; i < 2; i++) {
        frames set = scene_start(SCENE_FRAMES);
        add_spikes(&set, "update", 50, 40 * MS);
        for (size_t row = 49; row < set.count; row += 50) {
            scene_series(&set, SERIES_GC_PAUSE, "")[row] = pauses_us[i];
        }
        expect_verdict(&set, PATTERN_SPIKES, i == 0 ? CAUSE_GC : CAUSE_LOGIC);
    }
}

TEST(a_beat_is_exact_near_or_absent) {
    beat missing_one = beat_find((int64_t[]){0, 30, 60, 120, 150, 180}, 6);
    beat timer = beat_find((int64_t[]){0, 59, 120, 182, 240, 300}, 6);
    assert_true(missing_one.frames == 30 && missing_one.exact);
    assert_true(timer.frames == 60 && !timer.exact);
    assert_int_equal(beat_find((int64_t[]){0, 17, 61, 90, 163, 186}, 6).frames, 0);
    assert_int_equal(beat_find((int64_t[]){0, 30, 60}, 3).frames, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            a_collection_between_callbacks_is_blamed_for_the_late_start_and_placed_there),
        cmocka_unit_test(late_starts_that_meet_collections_only_by_chance_stay_waiting),
        cmocka_unit_test(
            a_pause_is_blamed_on_the_collector_and_not_on_the_phase_that_it_interrupted),
        cmocka_unit_test(a_cheap_collection_is_not_blamed_for_a_logic_spike_in_its_frame),
        cmocka_unit_test(one_spike_that_allocates_and_so_sets_off_a_cheap_collection_is_logic),
        cmocka_unit_test(a_second_cause_with_a_quarter_of_the_slow_frames_makes_it_mixed),
        cmocka_unit_test(physics_gets_its_cost_per_entity),
        cmocka_unit_test(a_constant_load_gets_its_mean_cost),
        cmocka_unit_test(small_spikes_between_the_beats_do_not_hide_the_period),
        cmocka_unit_test(a_game_that_is_never_on_time_is_blamed_on_its_largest_phase),
        cmocka_unit_test(a_healthy_game_locked_to_vsync_gets_no_finding),
        cmocka_unit_test(the_wait_after_a_missed_vsync_is_blamed_on_the_work_that_missed_it),
        cmocka_unit_test(idle_time_is_never_blamed_on_the_games_work),
        cmocka_unit_test(a_track_that_runs_a_frame_behind_is_named_as_the_limit),
        cmocka_unit_test(a_long_track_is_not_blamed_for_a_frame_that_its_own_phases_explain),
        cmocka_unit_test(two_phases_of_one_kind_are_two_findings_with_the_costlier_first),
        cmocka_unit_test(one_small_hitch_is_only_listed_and_a_freeze_never_is),
        cmocka_unit_test(a_busy_track_is_not_blamed_for_the_game_threads_spike),
        cmocka_unit_test(a_shader_compile_is_io_even_where_it_sets_off_a_collection),
        cmocka_unit_test(a_loop_that_sleeps_to_its_rate_is_judged_on_busy_time),
        cmocka_unit_test(with_no_usable_heap_only_heavy_allocation_makes_gc_a_suspect),
        cmocka_unit_test(a_reported_pause_is_weighed_against_the_rest_of_the_spike),
        cmocka_unit_test(a_beat_is_exact_near_or_absent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
