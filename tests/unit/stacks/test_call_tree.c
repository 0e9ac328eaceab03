#include "sampled_game.h"

static sampled_game spiky_game(void) {
    sampled_game game = {.seed = 1, .wait = "main>limit>libc!nanosleep", .keeps_one_in = 2};
    for (int frame = 0; frame < 900; frame++) {
        PLAY(&game, {"libc!start>main>update>animate", 6, "update", SAMPLE_RUNNING},
             {"libc!start>main>update>spawn", frame % 30 == 29 ? 30 : 0, "update", SAMPLE_RUNNING},
             {"libc!start>main>draw", frame % 90 == 50 ? 60 : 2, "render", SAMPLE_RUNNING});
    }
    return game;
}

static json_t *call_named(const json_t *tree, const char *label) {
    size_t index;
    json_t *calls = array_at(tree, "calls"), *call;
    json_array_foreach(calls, index, call) {
        if (strcmp(text_at(call, "label"), label) == 0) {
            return call;
        }
    }
    fail_test("there is no call %s", label);
}

TEST(a_findings_tree_stands_beside_the_usual_frames) {
    sampled_game game = spiky_game();
    json_t *tree = answer_json(NULL, &game.set, "stacks 1 --finding 1");
    assert_near(number_at(tree, "sampled_frames"), 30, 0);
    assert_near(number_at(call_named(tree, "main"), "depth"), 0, 0);
    assert_near(number_at(call_named(tree, "spawn"), "excess_ms"), 30, 1.5);
    assert_true(json_is_true(json_object_get(call_named(tree, "spawn"), "culprit")));
    assert_near(number_at(call_named(tree, "animate"), "usual_ms"), 6, 0.5);
    assert_near(number_at(call_named(tree, "animate"), "excess_ms"), 0, 1.5);
    assert_near(number_at(call_named(tree, "limit"), "wait_ms"), 12, 1.5);
    assert_near(number_at(tree, "blocked_ms"), number_at(tree, "wait_ms"), 0);
    assert_near(number_at(call_named(tree, "limit"), "excess_ms"), 0, 0);

    assert_near(number_at(answer_json(NULL, &game.set, "stacks 1"), "sampled_frames"), 40, 0);
    tree = answer_json(NULL, &game.set, "stacks 1 --frame 50");
    assert_near(number_at(call_named(tree, "draw"), "excess_ms"), 58, 7);
    assert_string_equal(text_at(json_object_get(tree, "culprit"), "function"), "draw");
    assert_contains(answer(NULL, &game.set, "stacks 1 --finding 3"), "there is no finding 3");
    assert_contains(answer(NULL, &game.set, "stacks 1 --frame 900"), "there is no frame 900");
    frames_free(&game.set);
}

TEST(any_tree_is_bounded_and_no_calls_outlast_their_caller) {
    for (uint64_t seed = 0; seed < 6; seed++) {
        sampled_game game = {.seed = seed};
        for (int frame = 0; frame < 1500; frame++) {
            buffer calls = {0};
            buffer_add_text(&calls, "main");
            for (size_t depth = random_below(&game.seed, 8); depth > 0; depth--) {
                buffer_printf(&calls, ">f%zu", random_below(&game.seed, 2 + 3 * seed));
            }
            PLAY(&game, {calls.bytes, frame % 4 == 3 ? 40 : 5, NULL, SAMPLE_RUNNING});
            buffer_free(&calls);
        }
        json_t *tree = answer_json(NULL, &game.set, "stacks 1"), *calls = array_at(tree, "calls");
        assert_in_range(json_array_size(calls), 1, 500);
        assert_true(number_at(tree, "calls_left_out") == 0 || json_array_size(calls) == 500);
        double room_ms[10] = {number_at(tree, "ms")};
        size_t deepest = 0;
        for (size_t i = 0; i < json_array_size(calls); i++) {
            const json_t *call = json_array_get(calls, i);
            size_t depth = (size_t)number_at(call, "depth");
            require(depth <= deepest);
            deepest = depth + 1;
            room_ms[deepest] = number_at(call, "ms");
            room_ms[depth] -= number_at(call, "ms") - 0.001;
            assert_true(room_ms[depth] >= 0);
        }
        frames_free(&game.set);
    }
}

TEST(late_samples_count_for_their_own_frame_and_only_once) {
    frames set = {0};
    add_frames(&set, 100, 8000);
    set.frame_us[40] = 50000;
    frame_samples late = {0};
    game_add_sample(&late, &(game_step){.calls = "lua!update>lua!find_path", 40}, 4);
    frames_add_samples(&set, 90, 40, &late);
    frames_add_samples(&set, 95, 40, &late);
    frames_add_event(&set, EVENT_SAMPLES,
                     (frame_event){.range = {96, 97}, .payload = "\x7f", .payload_bytes = 1});
    json_t *tree = answer_json(NULL, &set, "stacks 1 --frame 40");
    assert_near(number_at(call_named(tree, "find_path"), "ms"), 40, 0);
    assert_near(number_at(answer_json(NULL, &set, "stacks 1 --frame 90"), "sampled_frames"), 0, 0);
    assert_near(number_at(answer_json(NULL, &set, "stacks 1 --frame 96"), "sampled_frames"), 0, 0);
    frame_samples_free(&late);
    frames_free(&set);
}

TEST(a_hang_has_the_stack_that_most_of_its_samples_share) {
    frames set = {0};
    add_frames(&set, 50, 8000);
    frame_samples hung = {0};
    game_add_sample(&hung, &(game_step){.calls = "main>step>log", 70}, 17);
    game_add_sample(&hung, &(game_step){.calls = "?main>step>settle:8", 60}, 15);
    game_add_sample(&hung, &(game_step){.calls = "main>step>settle:9", 50}, 12);
    source_info info = {.id = 1, .hang = {.length_us = 3000000, .frame = 50}};
    frame_samples_encode(&hung, &info.hang_samples);
    json_t *hang = json_object_get(answer_json(&info, &set, "diagnose 1"), "hang");
    json_t *stack = array_at(hang, "stack");
    assert_int_equal(json_array_size(stack), 3);
    assert_string_equal(text_at(json_array_get(stack, 0), "function"), "settle");
    assert_true(json_is_true(json_object_get(json_array_get(stack, 2), "unsure")));
    assert_string_equal(text_at(hang, "state"), "running");
    assert_contains(text_at(hang, "evidence"), "spinning in settle (src/game.c:8)");
    source_info_free(&info);
    frame_samples_free(&hung);
    frames_free(&set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_findings_tree_stands_beside_the_usual_frames),
        cmocka_unit_test(any_tree_is_bounded_and_no_calls_outlast_their_caller),
        cmocka_unit_test(late_samples_count_for_their_own_frame_and_only_once),
        cmocka_unit_test(a_hang_has_the_stack_that_most_of_its_samples_share),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
