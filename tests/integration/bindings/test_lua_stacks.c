/* Samples of the Lua stack on plain LuaJIT. The scenes are in lua/stacks.lua. */
#include "runtimes.h"

static const char *scenes(void) {
    return source_path("tests/integration/bindings/lua/stacks.lua");
}

static const char *play(const char *scene) {
    return output_of(ARGS("luajit", scenes(), scene));
}

static void assert_plan_routes_is_named(void) {
    const json_t *culprit = culprit_named("plan_routes");
    assert_contains(text_at(culprit, "file"), "stacks.lua");
    assert_near(number_at(culprit, "line"),
                strtod(output_of(ARGS("grep", "-n", "the culprit's line", scenes())), NULL), 0);
}

TEST(a_slow_function_is_named_with_its_line_compiled_or_interpreted) {
    play("computing");
    assert_plan_routes_is_named();
    output_of(ARGS("luajit", "-joff", scenes(), "computing"));
    assert_plan_routes_is_named();
}

TEST(it_is_named_where_machine_code_cannot_be_sampled) {
    scratch_file("libunwind-x86_64.so.8", "");
    scratch_file("libunwind-aarch64.so.8", "");
    output_of(ARGS("env", formatted("LD_LIBRARY_PATH=%s:" LIBRARY_FOLDER, scratch_folder()),
                   "luajit", scenes(), "computing"));
    assert_plan_routes_is_named();
    assert_contains(json_dumps(ask("diagnose"), 0), "Only the scripts' stacks");
}

TEST(a_wait_is_neither_cut_short_nor_blamed_on_the_function_after_it) {
    play("blocked");
    const json_t *hitches = array_at(ask("hitches"), "hitches");
    size_t waits = 0;
    for (size_t i = 0; i < json_array_size(hitches); i++) {
        const json_t *hitch = json_array_get(hitches, i);
        if ((int)number_at(hitch, "frame") % 20 == 9) {
            waits++;
            assert_true(json_is_null(json_object_get(hitch, "culprit")));
        }
    }
    assert_true(waits >= 3);
}

TEST(a_game_that_uses_the_profiler_itself_keeps_it) {
    assert_contains(play("profiled_before"), "another profiler has the signal");
    assert_contains(play("profiled_after"), "has started jit.profile itself");
    play("stopped");
}

TEST(a_stack_that_was_seen_before_makes_no_garbage) {
    assert_true(strtod(play("garbage"), NULL) < 2048);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slow_function_is_named_with_its_line_compiled_or_interpreted),
        cmocka_unit_test(it_is_named_where_machine_code_cannot_be_sampled),
        cmocka_unit_test(a_wait_is_neither_cut_short_nor_blamed_on_the_function_after_it),
        cmocka_unit_test(a_game_that_uses_the_profiler_itself_keeps_it),
        cmocka_unit_test(a_stack_that_was_seen_before_makes_no_garbage),
    };
    skip_all_without(ARGS("luajit"));
    return cmocka_run_group_tests(tests, start_daemon, stop_daemon);
}
