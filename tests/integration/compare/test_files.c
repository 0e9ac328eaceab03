#include "recordings.h"

static const char *plain(void) {
    return record((recording){0});
}

static const char *verdict_on(const json_t *reply, const char *metric) {
    return text_at(named(reply, "metrics", metric), "verdict");
}

TEST(a_regression_names_what_moved_and_the_reverse_is_a_gain) {
    const char *base = plain(), *slower = record((recording){.render_ms = 2.1});
    json_t *reply = verdict_json(NULL, 1, ARGS("compare", base, slower));
    assert_true(json_is_true(json_object_get(reply, "regression")));
    assert_string_equal(text_at(reply, "summary"),
                        "Regression: render is 2.1 ms slower, and draw calls doubled.");
    json_t *render = named(reply, "metrics", "phase.render.mean_ms");
    assert_near(number_at(render, "new") - number_at(render, "base"), 2.1, 0.05);
    assert_true(number_at(render, "ci_low") < 2.1 && number_at(render, "ci_high") > 2.1);
    assert_string_equal(verdict_on(reply, "phase.update.mean_ms"), "same");

    reply = verdict_json(NULL, 0, ARGS("compare", slower, base));
    assert_true(json_is_false(json_object_get(reply, "regression")));
    assert_string_equal(verdict_on(reply, "fps"), "better");
    assert_contains(cli(NULL, ARGS("compare", slower, base)).out,
                    "Improvement: render is 2.1 ms faster, and draw calls halved.");
}

TEST(a_file_is_the_same_as_itself_however_wild_it_is) {
    const char *trace = source_path("tests/data/traces/mono-sgen_physics.csv");
    json_t *metrics = array_at(verdict_json(NULL, 0, ARGS("compare", trace, trace)), "metrics");
    for (size_t i = 0; i < json_array_size(metrics); i++) {
        assert_string_equal(text_at(json_array_get(metrics, i), "verdict"), "same");
    }
}

TEST(work_that_vsync_hides_is_a_regression) {
    json_t *reply = verdict_json(NULL, 1,
                                 ARGS("compare", record((recording){.vsync = true}),
                                      record((recording){.vsync = true, .slowdown = 0.1})));
    assert_string_equal(verdict_on(reply, "p99_ms"), "same");
    assert_string_equal(verdict_on(reply, "work.mean_ms"), "worse");
}

static const char *with_track(const char *header, int ms) {
    const char *lines = formatted("frame_ms,%s\n", header);
    for (int row = 0; row < 300; row++) {
        lines = formatted("%s16.%d,%d.%d\n", lines, row % 3, ms, row % 7);
    }
    return scratch_file(formatted("%s-%d.csv", header, ms), lines);
}

TEST(a_track_gates_unless_the_frame_never_waits_for_it) {
    const char *const headers[] = {"track.audio_ms", "background_track.audio_ms"};
    for (int i = 0; i < 2; i++) {
        verdict_json(NULL, i == 0,
                     ARGS("compare", with_track(headers[i], 5), with_track(headers[i], 9)));
    }
}

TEST(the_threshold_and_the_gate_choose_what_fails) {
    const char *base = plain(), *slower = record((recording){.render_ms = 0.2});
    verdict_json(NULL, 0, ARGS("compare", base, slower));
    verdict_json(NULL, 1, ARGS("compare", base, slower, "--threshold", "2%"));
    verdict_json(NULL, 1, ARGS("compare", base, slower, "--gate", "fps,counter.draw_calls.max"));
    verdict_json(NULL, 0,
                 ARGS("compare", base, slower, "--threshold=2", "--gate=phase.update.p50_ms"));
    verdict_json(NULL, 3, ARGS("compare", base, slower, "--gate", "fps,track.gpu.mean_ms"));
    assert_contains(cli(NULL, ARGS("compare", base, slower, "--gate", "p99")).err, "'p99_ms'?");
    verdict_json(NULL, 2, ARGS("compare", base, slower, "--gate", "janks"));
    verdict_json(NULL, 2, ARGS("compare", base, slower, "--threshold", "-1"));
}

TEST(no_gate_passes_on_bad_data_unless_a_flag_allows_it) {
    const char *base = plain(), *tiny = record((recording){.frames = 60});
    const char *gappy = record((recording){.drops = true});
    json_t *reply = verdict_json(NULL, 3, ARGS("compare", base, tiny));
    assert_true(json_is_null(json_object_get(reply, "regression")));
    verdict_json(NULL, 3, ARGS("compare", base, base, "--frames", "5:5"));
    verdict_json(NULL, 3, ARGS("compare", gappy, base));
    verdict_json(NULL, 0, ARGS("compare", gappy, base, "--allow-incomplete"));
    reply = verdict_json(NULL, 3, ARGS("check", tiny, "p99_ms < 20"));
    assert_true(json_is_false(json_object_get(reply, "passed")));
    verdict_json(NULL, 0, ARGS("check", tiny, "p99_ms < 20", "--min-frames", "60"));
    verdict_json(NULL, 3, ARGS("check", base, "leak == false", "--frames", "5:5"));
    verdict_json(NULL, 3, ARGS("check", gappy, "p99_ms < 20"));
    verdict_json(NULL, 0, ARGS("check", gappy, "dropped == 10", "--allow-incomplete"));
    assert_contains(cli(NULL, ARGS("check", tiny, "fps > 1", "--junit")).out, "errors=\"1\"");
}

TEST(a_side_may_be_several_files_or_a_section) {
    const char *a = plain(), *b = plain(), *boss = record((recording){.slow_boss = true});
    json_t *reply = verdict_json(NULL, 0, ARGS("compare", a, b, "vs", plain(), plain(), plain()));
    assert_near(number_at(json_array_get(array_at(reply, "sides"), 1), "runs"), 3, 0);
    assert_int_equal(json_array_size(array_at(reply, "notes")), 0);
    verdict_json(NULL, 2, ARGS("compare", a, b, "vs"));
    verdict_json(NULL, 0, ARGS("compare", a, boss, "--section", "town"));
    verdict_json(NULL, 1, ARGS("compare", boss, boss, "--base-section=town", "--new-section=boss"));
}

TEST(more_sources_are_each_set_against_the_first) {
    const char *same = plain(), *slower = record((recording){.slowdown = 0.2, .frames = 4000});
    json_t *reply = verdict_json(NULL, 1, ARGS("compare", plain(), same, slower));
    assert_true(json_is_false(json_object_get(named(reply, "comparisons", same), "regression")));
    assert_true(json_is_true(json_object_get(named(reply, "comparisons", slower), "regression")));
    assert_contains(json_string_value(json_array_get(array_at(reply, "notes"), 0)), "length");
}

TEST(check_takes_any_metric_and_never_passes_a_missing_one) {
    const char *churn = source_path("tests/data/traces/node-v8_churn.csv");
    double collections = number_at(cli_json(NULL, ARGS("memory", churn)), "collection_count");
    verdict_json(NULL, 0,
                 ARGS("check", churn, formatted("collection_count == %.0f", collections),
                      "hitches.gc > 0", "cause == gc", "phase.render.p99_ms <= 40ms"));
    json_t *reply =
        verdict_json(NULL, 1, ARGS("check", churn, "fps > 1", "phase.rendr.p99_ms != 4"));
    json_t *missing = json_array_get(array_at(reply, "rules"), 1);
    assert_true(json_is_null(json_object_get(missing, "value")));
    assert_contains(text_at(missing, "message"), "'phase.render.p99_ms'?");
    verdict_json(NULL, 2, ARGS("check", churn));
}

TEST(rules_come_from_a_file_too) {
    const char *run = plain();
    const char *rules =
        scratch_file("rules", "\xef\xbb\xbf# limits\r\np99_ms < 20 # tail\r\n\r\nfps > 900");
    json_t *reply = verdict_json(NULL, 1, ARGS("check", run, "--rules", rules, "hitches == 0"));
    assert_int_equal(json_array_size(array_at(reply, "rules")), 3);
    rules = scratch_file("bad", "fps > 1\np99_ms 20\n");
    assert_contains(cli(NULL, ARGS("check", run, "--rules", rules)).err, "line 2");
    verdict_json(NULL, 2, ARGS("check", run, "--rules", scratch_file("empty", "# none\n")));
    verdict_json(NULL, 2, ARGS("check", run, "--rules", scratch_folder()));
}

TEST(names_stay_text_in_markdown_and_junit) {
    const char *run = record((recording){.render_name = "<b>a|*b*&@c"});
    const char *markdown = cli(NULL, ARGS("compare", run, run, "--markdown")).out;
    assert_contains(markdown, "\n| &lt;b&gt;a\\|\\*b\\*&amp;@&#8203;c | 4.00 ms |");
    assert_contains(markdown, "\n\n**No regression:** ");
    const char *junit =
        cli(NULL, ARGS("check", run, "fps > 1", "\"phase.<b>a|*b*&@c.p50_ms\" < 1", "--junit")).out;
    assert_contains(junit, "tests=\"2\" failures=\"1\" errors=\"0\"");
    assert_contains(junit, "name=\"&quot;phase.&lt;b&gt;a|*b*&amp;@c.p50_ms&quot; &lt; 1\">");
}

TEST(a_rule_file_keeps_every_rule_however_it_was_saved) {
    const char *run = record((recording){.render_name = "pass #2"});
    const char *text = "fps > 1 # floor\r\"phase.pass #2.p50_ms\" < 1 # 4 ms\r";
    const char *wide = scratch_path("wide");
    FILE *file = fopen(wide, "w");
    require(file);
    fputs("\xff\xfe", file);
    for (const char *at = text; *at; at++) {
        fputc(*at, file);
        fputc(0, file);
    }
    require(fclose(file) == 0);
    const char *paths[] = {scratch_file("narrow", text), wide};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        json_t *rules =
            array_at(verdict_json(NULL, 1, ARGS("check", run, "--rules", paths[i])), "rules");
        assert_int_equal(json_array_size(rules), 2);
        assert_near(number_at(json_array_get(rules, 1), "value"), 4, 0.1);
    }
}

TEST(work_gates_where_only_one_side_reports_busy_time) {
    for (int new_has_it = 0; new_has_it < 2; new_has_it++) {
        const char *base = record((recording){.vsync = true, .busy = !new_has_it});
        const char *slower =
            record((recording){.vsync = true, .busy = new_has_it, .slowdown = 0.1});
        assert_string_equal(
            verdict_on(verdict_json(NULL, 1, ARGS("compare", base, slower)), "work.mean_ms"),
            "worse");
    }
}

TEST(a_time_that_only_one_side_measures_gets_a_warning) {
    const char *base = record((recording){.busy = true});
    json_t *notes = array_at(verdict_json(NULL, 0, ARGS("compare", base, plain())), "notes");
    assert_contains(json_string_value(json_array_get(notes, 0)), "only one has busy.mean_ms");
}

TEST(frames_that_took_no_time_pass_no_gate) {
    const char *stopped = scratch_file("stopped.csv", "frame_ms\n0\n0\n0\n");
    verdict_json(NULL, 3, ARGS("check", stopped, "p99_ms < 20", "--min-frames=3"));
    verdict_json(NULL, 3, ARGS("compare", plain(), stopped, "--min-frames=3"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_regression_names_what_moved_and_the_reverse_is_a_gain),
        cmocka_unit_test(a_file_is_the_same_as_itself_however_wild_it_is),
        cmocka_unit_test(work_that_vsync_hides_is_a_regression),
        cmocka_unit_test(a_track_gates_unless_the_frame_never_waits_for_it),
        cmocka_unit_test(the_threshold_and_the_gate_choose_what_fails),
        cmocka_unit_test(no_gate_passes_on_bad_data_unless_a_flag_allows_it),
        cmocka_unit_test(a_side_may_be_several_files_or_a_section),
        cmocka_unit_test(more_sources_are_each_set_against_the_first),
        cmocka_unit_test(check_takes_any_metric_and_never_passes_a_missing_one),
        cmocka_unit_test(rules_come_from_a_file_too),
        cmocka_unit_test(names_stay_text_in_markdown_and_junit),
        cmocka_unit_test(a_rule_file_keeps_every_rule_however_it_was_saved),
        cmocka_unit_test(work_gates_where_only_one_side_reports_busy_time),
        cmocka_unit_test(a_time_that_only_one_side_measures_gets_a_warning),
        cmocka_unit_test(frames_that_took_no_time_pass_no_gate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
