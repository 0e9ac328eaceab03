#include "sampled_game.h"

#define VSYNC "main>wait_for_display:90>libc!nanosleep"

static const char *culprit_in(const json_t *item) {
    const json_t *named = json_object_get(item, "culprit");
    require(named);
    return json_is_null(named) ? "" : text_at(named, "function");
}

static json_t *first_finding(const sampled_game *game) {
    json_t *found =
        json_array_get(array_at(answer_json(NULL, &game->set, "diagnose 1"), "findings"), 0);
    require(found);
    return found;
}

static json_t *hitches_of(const sampled_game *game) {
    return array_at(answer_json(NULL, &game->set, "hitches 1 --over 19 --limit 1000"), "hitches");
}

/* A steady 6 ms in `animate`, and the stall in every 30th frame. */
static void play_stalls(sampled_game *game, game_step stall) {
    for (int frame = 0; frame < 600; frame++) {
        game_step now = stall;
        now.ms = frame % 30 == 29 ? stall.ms : 0;
        PLAY(game, now, {"main>update>animate:7", 6, stall.phase, SAMPLE_RUNNING});
    }
}

static void assert_all_name(sampled_game *game, const char *function) {
    json_t *hitches = hitches_of(game);
    assert_int_equal(json_array_size(hitches), 20);
    for (size_t i = 0; i < 20; i++) {
        assert_string_equal(culprit_in(json_array_get(hitches, i)), function);
    }
    assert_string_equal(culprit_in(first_finding(game)), function);
}

TEST(the_function_with_the_excess_is_named_and_not_the_heaviest) {
    sampled_game game = {.seed = 1};
    for (int frame = 0; frame < 900; frame++) {
        PLAY(&game, {"main>update_world>animate", 9, "update", SAMPLE_RUNNING},
             {"main>update_world>think>plan_routes:200", 0.3, "update", SAMPLE_RUNNING},
             {"main>update_world>think>plan_routes:212", frame % 30 == 29 ? 44 : 0, "update",
              SAMPLE_RUNNING});
    }
    json_t *found = first_finding(&game), *named = json_object_get(found, "culprit");
    assert_string_equal(text_at(named, "function"), "plan_routes");
    assert_string_equal(text_at(named, "file"), "/home/a/src/game.c");
    assert_string_equal(text_at(named, "module"), "arena");
    assert_near(number_at(named, "line"), 212, 0);
    assert_near(number_at(named, "ms"), 44.3, 1.5);
    assert_near(number_at(named, "usual_ms"), 0.3, 0.3);
    assert_near(number_at(named, "samples"), 332, 12);
    assert_contains(text_at(found, "summary"),
                    "logic: plan_routes (src/game.c:212) is behind all 30 slow frames.");
    assert_contains(text_at(found, "remedy"), "Spread the work of plan_routes");
    assert_contains(answer(NULL, &game.set, "diagnose 1"),
                    "\n          main > update_world > think > plan_routes\n");
    assert_string_equal(culprit_in(answer_json(NULL, &game.set, "hitches 1 --frame 29")),
                        "plan_routes");
    assert_string_equal(culprit_in(answer_json(NULL, &game.set, "hitches 1 --frame 28")), "");
    frames_free(&game.set);
}

TEST(a_lock_is_named_as_what_the_culprit_called) {
    sampled_game game = {.seed = 2, .wait = VSYNC};
    play_stalls(&game, (game_step){"main>update>take_save_lock:31>std!mutex_lock>libc!futex_wait",
                                   35, "update", SAMPLE_ON_LOCK});
    assert_all_name(&game, "take_save_lock");
    assert_string_equal(text_at(json_array_get(hitches_of(&game), 0), "blocked_on"), "lock");
    json_t *found = first_finding(&game);
    assert_contains(text_at(found, "summary"),
                    "take_save_lock (src/game.c:31), blocked on a lock, is behind");
    assert_contains(text_at(found, "remedy"), "Find the thread that take_save_lock waits for");
    frames_free(&game.set);
}

TEST(allocators_and_the_standard_librarys_templates_are_not_the_games_own) {
    static const char *const CASES[][2] = {
        {"main>update>spawn>libc!malloc>libc!_int_malloc", "malloc"},
        {"main>update>spawn>std!sort>std!__introsort_loop", "sort"},
    };
    for (size_t i = 0; i < 2; i++) {
        sampled_game game = {.seed = 3};
        play_stalls(&game, (game_step){CASES[i][0], 30, "update", SAMPLE_RUNNING});
        assert_all_name(&game, "spawn");
        json_t *called =
            json_object_get(json_object_get(first_finding(&game), "culprit"), "called");
        assert_string_equal(text_at(called, "function"), CASES[i][1]);
        frames_free(&game.set);
    }
}

/* 13 ms of work and 5 ms more miss a refresh, and the wait then grows by 12 ms. */
TEST(the_wait_for_the_next_refresh_is_never_the_culprit) {
    const sampled_game LOOPS[] = {
        {.wait = VSYNC, .wait_phase = "present"},
        {.wait = "main>finish:90>libc!ioctl"},
        {.wait = "main>limit_rate>now>libc!clock_gettime", .spins_to_wait = true},
    };
    for (size_t i = 0; i < 3; i++) {
        sampled_game game = LOOPS[i];
        const char *phase = game.wait_phase ? "update" : NULL;
        for (int frame = 0; frame < 3000; frame++) {
            PLAY(&game, {"main>update>spawn", frame % 30 == 29 ? 5 : 0, phase, SAMPLE_RUNNING},
                 {"main>update>animate", 13, phase, SAMPLE_RUNNING});
        }
        assert_string_equal(culprit_in(first_finding(&game)), "spawn");
        size_t index;
        json_t *hitches = hitches_of(&game), *hitch;
        json_array_foreach(hitches, index, hitch) {
            assert_string_equal(culprit_in(hitch), ""); /* on one sample, or two */
            assert_true(json_is_null(json_object_get(hitch, "blocked_on")));
        }
        frames_free(&game.set);
    }
}

TEST(a_sleep_is_told_from_the_limiters_by_its_caller) {
    sampled_game game = {.seed = 4, .wait = "main>end_frame>sleep_ms:5>libc!nanosleep"};
    play_stalls(&game, (game_step){"main>update>retry>sleep_ms:5>libc!nanosleep", 40, NULL,
                                   SAMPLE_ON_SLEEP});
    assert_all_name(&game, "sleep_ms");
    assert_contains(answer(NULL, &game.set, "diagnose 1"), "main > update > retry > sleep_ms");
    frames_free(&game.set);
}

TEST(recursion_counts_once) {
    sampled_game game = {.seed = 5};
    play_stalls(&game, (game_step){"main>update>walk>visit>walk>walk>walk:9", 40, "update",
                                   SAMPLE_RUNNING});
    assert_all_name(&game, "walk");
    assert_near(number_at(json_object_get(first_finding(&game), "culprit"), "ms"), 40, 2);
    frames_free(&game.set);
}

TEST(a_guessed_caller_is_never_named) {
    sampled_game game = {.seed = 6};
    play_stalls(&game, (game_step){"main>?stale>libc!read", 40, "update", SAMPLE_ON_FILE});
    assert_all_name(&game, "");
    assert_contains(text_at(first_finding(&game), "evidence"),
                    "in no one function of the game's, blocked on a file");
    frames_free(&game.set);

    game = (sampled_game){.seed = 6};
    play_stalls(&game, (game_step){"main>?stale>fetch>libc!read", 40, "update", SAMPLE_ON_FILE});
    assert_all_name(&game, "fetch");
    assert_int_equal(
        json_array_size(array_at(json_object_get(first_finding(&game), "culprit"), "callers")), 0);
    frames_free(&game.set);
}

TEST(two_culprits_in_one_phase_each_get_their_frames) {
    sampled_game game = {.seed = 7};
    for (int frame = 0; frame < 900; frame++) {
        PLAY(&game, {"main>update>animate", 6, "update", SAMPLE_RUNNING},
             {"main>update>spawn", frame % 50 == 49 ? 40 : 0, "update", SAMPLE_RUNNING},
             {"main>update>rank", frame % 75 == 70 ? 55 : 0, "update", SAMPLE_RUNNING});
    }
    json_t *found = first_finding(&game);
    assert_int_equal(json_array_size(array_at(found, "culprits")), 2);
    assert_contains(text_at(found, "summary"), "spawn (src/game.c:1) is behind 18 of the 30 slow "
                                               "frames; and rank (src/game.c:1) is behind 12.");
    frames_free(&game.set);
}

TEST(of_many_culprits_text_tells_three_and_json_has_all) {
    sampled_game game = {.seed = 17};
    for (int frame = 0; frame < 900; frame++) {
        int kind = frame / 30 % 6;
        PLAY(&game, {"main>update>animate", 6, "update", SAMPLE_RUNNING},
             {formatted("main>update>job%d", kind), frame % 30 == 29 ? 80 - 10 * kind : 0, "update",
              SAMPLE_ON_LOCK});
    }
    json_t *found = first_finding(&game);
    assert_int_equal(json_array_size(array_at(found, "culprits")), 6);
    assert_string_equal(culprit_in(found), "job0");
    assert_contains(
        text_at(found, "summary"),
        "job2 (src/game.c:1), blocked on a lock, is behind 5; and 3 more functions are behind 15");
    frames_free(&game.set);
}

TEST(functions_that_share_each_frame_get_their_caller) {
    sampled_game game = {.seed = 8};
    for (int frame = 0; frame < 600; frame++) {
        double ms = frame % 30 == 29 ? 14 : 0;
        PLAY(&game, {"main>update>animate", 6, "update", SAMPLE_RUNNING},
             {"main>update>think>see", ms, "update", SAMPLE_RUNNING},
             {"main>update>think>hear", ms, "update", SAMPLE_RUNNING},
             {"main>update>think>smell", ms, "update", SAMPLE_RUNNING});
    }
    assert_all_name(&game, "think");
    frames_free(&game.set);
}

TEST(a_game_that_is_never_on_time_gets_its_longest_function_and_its_spikes_their_own) {
    sampled_game game = {.seed = 9, .wait = VSYNC};
    for (int frame = 0; frame < 300; frame++) {
        PLAY(&game, {"main>draw>draw_grass", 17, NULL, SAMPLE_RUNNING},
             {"main>update", 3, NULL, SAMPLE_RUNNING},
             {"main>update>spawn", frame == 200 ? 30 : 0, NULL, SAMPLE_RUNNING});
    }
    json_t *found = first_finding(&game);
    assert_string_equal(culprit_in(found), "draw_grass");
    assert_contains(text_at(found, "evidence"), "Too few were on time to compare with");
    assert_true(json_is_null(json_object_get(json_object_get(found, "culprit"), "usual_ms")));
    assert_string_equal(culprit_in(answer_json(NULL, &game.set, "hitches 1 --frame 200")), "spawn");
    frames_free(&game.set);
}

TEST(a_game_that_is_held_to_a_lower_rate_has_no_culprit_but_a_sleep_in_each_frame_is_one) {
    static const char *const WAITS[][2] = {{"main>end_frame>libc!nanosleep", ""},
                                           {"main>retry>libc!nanosleep", "retry"}};
    for (size_t i = 0; i < 2; i++) {
        sampled_game game = {.seed = 16};
        for (int frame = 0; frame < 300; frame++) {
            PLAY(&game, {"main>animate", 6, NULL, SAMPLE_RUNNING},
                 {WAITS[i][0], 27, NULL, SAMPLE_ON_SLEEP});
        }
        assert_string_equal(culprit_in(first_finding(&game)), WAITS[i][1]);
        frames_free(&game.set);
    }
}

TEST(without_usual_samples_only_more_than_a_whole_usual_frame_is_named) {
    for (int is_sampled = 0; is_sampled < 2; is_sampled++) {
        sampled_game game = {.seed = 10, .keeps_one_in = 1000000};
        for (int frame = 0; frame < 300; frame++) {
            PLAY(&game, {"main>animate", 14, NULL, SAMPLE_RUNNING},
                 {"main>spawn", is_sampled && frame == 200 ? 50 : 0, NULL, SAMPLE_RUNNING},
                 {"main>rank", !is_sampled && frame == 200 ? 8 : 0, NULL, SAMPLE_RUNNING});
        }
        assert_string_equal(culprit_in(json_array_get(hitches_of(&game), 0)),
                            is_sampled ? "spawn" : "");
        frames_free(&game.set);
    }
}

TEST(a_collection_and_a_wait_for_another_track_have_no_culprit) {
    for (int is_track = 0; is_track < 2; is_track++) {
        sampled_game game = {.seed = 11};
        play_stalls(&game, is_track
                               ? (game_step){"main>join>libc!futex", 40, "wait", SAMPLE_ON_LOCK}
                               : (game_step){"main>spawn", 40, "update", SAMPLE_RUNNING});
        double *us = is_track ? frames_ensure_series(&game.set, SERIES_TRACK, "gpu")->values
                              : frames_ensure_series(&game.set, SERIES_GC_PAUSE, "")->values;
        for (size_t row = 0; row < game.set.count; row++) {
            us[row] = row % 30 == 29 ? game.set.frame_us[row] - (is_track ? 1000 : 6000) : 0;
        }
        assert_string_equal(text_at(first_finding(&game), "cause"), is_track ? "gpu" : "gc");
        assert_all_name(&game, "");
        frames_free(&game.set);
    }
}

/* The frame is long for a reason that no sample saw, and the steady work happens to have more. */
TEST(time_that_the_samples_missed_is_blamed_on_no_one) {
    sampled_game game = {.seed = 12, .keeps_one_in = 1};
    for (int frame = 0; frame < 600; frame++) {
        PLAY(&game, {"main>animate", frame % 30 == 29 ? 15 : 11, NULL, SAMPLE_RUNNING});
        game.set.frame_us[frame] += frame % 30 == 29 ? 80000 : 0;
    }
    assert_all_name(&game, "");
    assert_contains(text_at(first_finding(&game), "evidence"), "do not show where the time went");
    frames_free(&game.set);
}

TEST(a_script_is_named_before_its_interpreter) {
    sampled_game game = {.seed = 13, .keeps_one_in = 1};
    for (int frame = 0; frame < 600; frame++) {
        double ms = frame % 30 == 29 ? 40 : 4;
        PLAY(&game, {"main>run_script", ms, NULL, SAMPLE_RUNNING});
        game.set.events[EVENT_SAMPLES].count--;
        frame_event *taken = &game.set.events[EVENT_SAMPLES].items[frame];
        frame_samples both = {0};
        require(frame_samples_decode(taken->payload, taken->payload_bytes, &both));
        free((void *)taken->payload);
        free((void *)taken->text);
        game_add_sample(
            &both, &(game_step){.calls = ms > 4 ? "lua!update>lua!find_path:77" : "lua!update", ms},
            (int64_t)ms);
        frames_add_samples(&game.set, frame, frame, &both);
        frame_samples_free(&both);
    }
    assert_all_name(&game, "find_path");
    assert_true(
        json_is_null(json_object_get(json_object_get(first_finding(&game), "culprit"), "module")));
    assert_contains(answer(NULL, &game.set, "stacks 1"), "find_path (main.lua:77)  <- culprit");
    frames_free(&game.set);
}

TEST(an_address_without_a_name_is_shown_with_what_to_add) {
    sampled_game game = {.seed = 14};
    play_stalls(&game, (game_step){"+0x10>+0x1a2b>libc!read", 40, "update", SAMPLE_ON_FILE});
    json_t *found = first_finding(&game), *named = json_object_get(found, "culprit");
    assert_true(json_is_null(json_object_get(named, "function")));
    assert_near(number_at(named, "offset"), 0x1a2b, 0);
    assert_contains(text_at(found, "summary"), "arena+0x1a2b");
    assert_contains(
        text_at(found, "remedy"),
        "symbols add PATH' with its unstripped file or its debug file, of build id a1b2");
    frames_free(&game.set);
}

TEST(without_stacks_the_remedy_says_how_to_turn_them_on_in_the_users_language) {
    sampled_game game = {.seed = 15};
    play_stalls(&game, (game_step){"main>spawn", 40, "update", SAMPLE_RUNNING});
    assert_null(strstr(answer(NULL, &game.set, "diagnose 1"), "FRAMEWATCH_STACKS"));
    events_free(&game.set.events[EVENT_SAMPLES]);
    assert_all_name(&game, "");
    assert_contains(text_at(first_finding(&game), "remedy"), "FRAMEWATCH_STACKS=1");
    source_info info = {.id = 1};
    source_info_set_tag(&info, "language", "javascript");
    assert_null(strstr(answer(&info, &game.set, "diagnose 1"), "FRAMEWATCH_STACKS"));
    assert_contains(answer(&info, &game.set, "stacks 1"), "stacks option");
    source_info_free(&info);
    frames_free(&game.set);
}

TEST(planted_stalls_are_named_and_no_other_function_is) {
    static const game_step STALLS[] = {
        {"main>update>think>compute", 15, NULL, SAMPLE_RUNNING},
        {"main>update>think>doze>libc!nanosleep", 30, NULL, SAMPLE_ON_SLEEP},
        {"main>update>listen>libc!poll", 30, NULL, SAMPLE_ON_POLL},
        {"main>?update>lock>libc!futex", 30, NULL, SAMPLE_ON_LOCK},
        {"main>update>touch>libc!memset", 30, NULL, SAMPLE_RUNNING},
    };
    static const char *const NAMES[] = {"compute", "doze", "listen", "lock", "touch"};
    double planted = 0, right = 0;
    for (uint64_t seed = 0; seed < 48; seed++) {
        sampled_game game = {.seed = seed,
                             .wait = seed % 3 ? VSYNC : NULL,
                             .wait_phase = seed % 3 == 2 && seed % 2 ? "vsync" : NULL,
                             .keeps_one_in = 20};
        double steady_ms = 5 + 9 * random_fraction(&game.seed);
        const char *phase = seed % 2 ? "update" : NULL;
        for (size_t frame = 0; frame < 600; frame++) {
            game_step stall = STALLS[frame / 20 % 5];
            stall.ms *= frame % 20 == 19
                            ? 1.06 + (double)(frame / 100 % 2) * random_fraction(&game.seed)
                            : 0;
            stall.phase = phase;
            PLAY(&game, stall, {"main>update>animate", steady_ms, phase, SAMPLE_RUNNING});
        }
        size_t index;
        json_t *hitches = hitches_of(&game), *hitch;
        json_array_foreach(hitches, index, hitch) {
            const char *named = culprit_in(hitch);
            if (named[0]) {
                assert_string_equal(named, NAMES[(size_t)number_at(hitch, "frame") / 20 % 5]);
                right++;
            }
        }
        planted += 30;
        frames_free(&game.set);
    }
    assert_near(right / planted, 1, 0.02);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_function_with_the_excess_is_named_and_not_the_heaviest),
        cmocka_unit_test(a_lock_is_named_as_what_the_culprit_called),
        cmocka_unit_test(allocators_and_the_standard_librarys_templates_are_not_the_games_own),
        cmocka_unit_test(the_wait_for_the_next_refresh_is_never_the_culprit),
        cmocka_unit_test(a_sleep_is_told_from_the_limiters_by_its_caller),
        cmocka_unit_test(recursion_counts_once),
        cmocka_unit_test(a_guessed_caller_is_never_named),
        cmocka_unit_test(two_culprits_in_one_phase_each_get_their_frames),
        cmocka_unit_test(of_many_culprits_text_tells_three_and_json_has_all),
        cmocka_unit_test(functions_that_share_each_frame_get_their_caller),
        cmocka_unit_test(
            a_game_that_is_never_on_time_gets_its_longest_function_and_its_spikes_their_own),
        cmocka_unit_test(
            a_game_that_is_held_to_a_lower_rate_has_no_culprit_but_a_sleep_in_each_frame_is_one),
        cmocka_unit_test(without_usual_samples_only_more_than_a_whole_usual_frame_is_named),
        cmocka_unit_test(a_collection_and_a_wait_for_another_track_have_no_culprit),
        cmocka_unit_test(time_that_the_samples_missed_is_blamed_on_no_one),
        cmocka_unit_test(a_script_is_named_before_its_interpreter),
        cmocka_unit_test(an_address_without_a_name_is_shown_with_what_to_add),
        cmocka_unit_test(without_stacks_the_remedy_says_how_to_turn_them_on_in_the_users_language),
        cmocka_unit_test(planted_stalls_are_named_and_no_other_function_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
