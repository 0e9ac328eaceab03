/* The Lua module on plain LuaJIT. The scenes are in lua/scenes.lua. */
#include "runtimes.h"

static const char *play_with(const char *jit, const char *scene) {
    return output_of(
        ARGS("luajit", jit, source_path("tests/integration/bindings/lua/scenes.lua"), scene));
}

static const char *play(const char *scene) {
    return play_with("-jon", scene);
}

TEST(declarations_agree_with_the_header) {
    assert_agrees_with_header(
        output_of(ARGS("luajit", source_path("tests/integration/bindings/lua/abi.lua"))));
}

TEST(every_call_reaches_the_daemon) {
    play("every_call");
    assert_every_call_arrived();
}

TEST(the_language_is_a_tag_unless_the_user_has_one_of_that_name) {
    const char *script =
        "local fw = require('framewatch').open({app = 'tagged'}) fw:frame() fw:frame()";
    output_of(ARGS("luajit", "-e", script));
    assert_ended_with("app=tagged,language=lua,engine=", 1);
    output_of(ARGS("env", "FRAMEWATCH_TAGS=map=2, language=de", "luajit", "-e", script));
    assert_ended_with("app=tagged,language=de", 1);
}

TEST(the_modules_own_tag_leaves_the_game_all_32) {
    output_of(ARGS("luajit", "-e",
                   "local fw = require('framewatch').open({app = 'full'})\n"
                   "for i = 1, 32 do fw:tag('tag' .. i, 'lua') end\n"
                   "fw:tag('engine', 'love')\n"
                   "assert(fw:flush(30000) and not fw:stats().last_error)\n"
                   "fw:tag('tag33', 'lua')\n"
                   "fw:frame() fw:frame()"));
    assert_ended_with("app=full,tag1=lua,tag31=lua,tag32=lua,tag33=", 1);
}

TEST(a_script_has_its_frames_phases_heap_and_real_collections) {
    const json_t *truth = parsed_json(play("garbage"));
    assert_ended_with("app=scenes", 300);
    assert_true(number_at(entry(ask("phases"), "phases", "name", "update"), "mean_ms") > 0);
    assert_near(frame_figure(ask("frames"), 299, "heap_bytes"), number_at(truth, "heap_bytes"),
                1024);
    require(json_array_size(array_at(truth, "collections")) >= 5);
    /* The truth is the end of marking, and the sweep takes a few frames more. */
    assert_collections_at(array_at(truth, "collections"), 8);
    /* LuaJIT's pauses are unknown, which must not be taken as none. */
    assert_true(number_at(ask("memory"), "total_pause_ms") > 0);
}

TEST(the_sweep_before_a_counted_collection_is_blamed_on_the_collector) {
    double sweep_ms = number_at(parsed_json(play("slow_sweeps")), "sweep_ms");
    require(sweep_ms > 0);
    assert_true(json_is_false(json_object_get(ask("memory"), "inferred")));
    assert_near(number_at(ask("memory"), "total_pause_ms"), sweep_ms, 0.2 * sweep_ms);
}

TEST(a_frame_makes_no_garbage_compiled_or_interpreted) {
    play_with("-jon", "no_garbage");
    play_with("-joff", "no_garbage");
}

TEST(no_argument_and_no_call_after_close_raises_an_error) {
    play("misuse");
}

TEST(a_bad_value_is_named_and_not_recorded) {
    play("bad_values");
    const json_t *frames = ask("frames");
    assert_near(frame_figure(frames, 0, "allocs"), 1, 0);
    assert_true(frame_figure(frames, 0, "heap_bytes") < 1e8);
}

TEST(without_the_library_calls_do_nothing_and_say_why) {
    play("no_library");
}

TEST(the_end_of_the_script_closes_a_forgotten_client) {
    play("forgotten");
    assert_ended_with("app=forgotten", 3);
}

TEST(a_copy_in_a_subfolder_finds_the_library_beside_the_game_or_by_the_variable) {
    const char *game =
        scratch_file("game.lua", "local fw = require('lib.framewatch').open()\n"
                                 "assert(not fw:why_disabled(), fw:why_disabled())\n"
                                 "io.write(io.open('/proc/self/maps'):read('*a'))\n");
    const char *path = formatted("LUA_PATH=%s", scratch_path("?.lua"));
    const char *beside = scratch_path("libframewatch.so"), *chosen = scratch_path("chosen.so");
    output_of(ARGS("cp", "-r", source_path("client/bindings/lua"), scratch_path("lib")));
    output_of(ARGS("cp", SHARED_LIBRARY, beside));
    output_of(ARGS("cp", SHARED_LIBRARY, chosen));
    assert_contains(output_of(ARGS("env", path, "luajit", game)), beside);
    assert_contains(
        output_of(ARGS("env", path, formatted("FRAMEWATCH_LIBRARY=%s", chosen), "luajit", game)),
        chosen);
}

TEST(the_example_runs_and_reads_the_hud) {
    const char *example = source_path("client/bindings/lua/examples/server.lua");
    assert_contains(output_of(ARGS("luajit", example, "--garbage")), " MB\nsession ");
    assert_ended_with("app=server", 180);
    assert_true(number_at(ask("memory"), "collection_count") >= 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(declarations_agree_with_the_header),
        cmocka_unit_test(every_call_reaches_the_daemon),
        cmocka_unit_test(the_language_is_a_tag_unless_the_user_has_one_of_that_name),
        cmocka_unit_test(the_modules_own_tag_leaves_the_game_all_32),
        cmocka_unit_test(a_script_has_its_frames_phases_heap_and_real_collections),
        cmocka_unit_test(the_sweep_before_a_counted_collection_is_blamed_on_the_collector),
        cmocka_unit_test(a_frame_makes_no_garbage_compiled_or_interpreted),
        cmocka_unit_test(no_argument_and_no_call_after_close_raises_an_error),
        cmocka_unit_test(a_bad_value_is_named_and_not_recorded),
        cmocka_unit_test(without_the_library_calls_do_nothing_and_say_why),
        cmocka_unit_test(the_end_of_the_script_closes_a_forgotten_client),
        cmocka_unit_test(
            a_copy_in_a_subfolder_finds_the_library_beside_the_game_or_by_the_variable),
        cmocka_unit_test(the_example_runs_and_reads_the_hud),
    };
    skip_all_without(ARGS("luajit"));
    return cmocka_run_group_tests(tests, start_daemon, stop_daemon);
}
