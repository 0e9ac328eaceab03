#include "check.h"

#include "alloc.h"
#include "invocation.h"
#include "rule.h"

static rule_outcome outcome_of(const char *text, value found) {
    rule parsed;
    fault error;
    if (!rule_parse(text, &parsed, NULL, &error)) {
        fail_test("%s", error.message);
    }
    rule_outcome outcome = rule_test(&parsed, found);
    rule_free(&parsed);
    return outcome;
}

TEST(each_comparison_holds_on_its_own_side_of_the_limit) {
    static const char *const CASES[][2] = {{"p99_ms < 20", "100"},   {"p99_ms<=20", "110"},
                                           {" p99_ms > 20 ", "001"}, {"p99_ms >= 2e1", "011"},
                                           {"p99_ms == 20", "010"},  {"p99_ms != 20", "101"}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        for (int side = 0; side < 3; side++) {
            assert_int_equal(outcome_of(CASES[i][0], value_ms(19999 + side)),
                             CASES[i][1][side] == '1' ? RULE_TRUE : RULE_FALSE);
        }
        assert_int_equal(outcome_of(CASES[i][0], value_unknown()), RULE_UNKNOWN);
    }
}

TEST(a_limit_is_converted_to_the_unit_of_its_metric) {
    static const struct {
        const char *text;
        double limit;
    } CASES[] = {
        {"max_ms == 0.25s", 250},
        {"phase.Game Thread.v2.p50_ms == 700 us", 0.7},
        {"\"track.a<b.p50_ms\" == 3ms", 3},
        {"duration_s == 2min", 120},
        {"phase.render.share == 35%", 0.35},
        {"heap.max_bytes == 2MiB", 2097152},
        {"floor_bytes_per_s == 10 kB/s", 10000},
        {"fps == 60 FPS", 60},
        {"counter.depth.max == -4", -4},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        value found = value_number(CASES[i].limit, UNIT_PLAIN);
        assert_int_equal(outcome_of(CASES[i].text, found), RULE_TRUE);
    }
}

TEST(words_and_flags_are_compared_for_equality) {
    assert_int_equal(outcome_of("leak == false", value_flag(false)), RULE_TRUE);
    assert_int_equal(outcome_of("leak == false", value_flag(true)), RULE_FALSE);
    assert_int_equal(outcome_of("leak != true", value_unknown()), RULE_UNKNOWN);
    assert_int_equal(outcome_of("cause != gc", value_text("mixed")), RULE_TRUE);
    assert_int_equal(outcome_of("pattern == healthy", value_text("spikes")), RULE_FALSE);
}

TEST(a_caller_can_take_the_text_after_a_rule) {
    rule parsed;
    fault error;
    const char *rest;
    require(rule_parse("hitches.gc > 5  for 30s on server=eu", &parsed, &rest, &error));
    assert_string_equal(parsed.text, "hitches.gc > 5");
    assert_string_equal(rest, "for 30s on server=eu");
    assert_true(parsed.traits.needs_study);
    rule_free(&parsed);
}

TEST(a_bad_rule_says_what_is_wrong) {
    static const char *const CASES[][2] = {
        {"", "such as"},
        {"p99_ms", "such as"},
        {"< 20", "such as"},
        {"p99 < 20", "Did you mean 'p99_ms'?"},
        {"phase.render.p99 < 4", "Did you mean 'phase.render.p99_ms'?"},
        {"phse.render.p99_ms < 4", "Did you mean 'phase.render.p99_ms'?"},
        {"phase..p99_ms < 4", "no metric"},
        {"p99_ms =< 20", "not a comparison"},
        {"p99_ms <", "must be a number"},
        {"p99_ms < nan", "must be a number"},
        {"p99_ms < 1e999", "must be a number"},
        {"p99_ms < 20MB", "not a unit"},
        {"p99_ms < 16,7", "not a unit"},
        {"p99_ms < 20 and fps > 50", "left over"},
        {"leak < true", "== or !="},
        {"pattern == fine", "healthy, spikes"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        rule parsed;
        fault error;
        assert_false(rule_parse(CASES[i][0], &parsed, NULL, &error));
        assert_contains(error.message, CASES[i][1]);
    }
}

TEST(the_handler_that_the_daemon_runs_opens_no_file_of_rules) {
    invocation call;
    fault error;
    require(invocation_parse((const char *[]){"check", "last", "--rules", "ci.rules"}, 4, &call,
                             &error));
    assert_false(call.command->run(&call, NULL, NULL, &error));
    assert_int_equal(error.code, FAULT_DENIED);
    invocation_free(&call);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_comparison_holds_on_its_own_side_of_the_limit),
        cmocka_unit_test(a_limit_is_converted_to_the_unit_of_its_metric),
        cmocka_unit_test(words_and_flags_are_compared_for_equality),
        cmocka_unit_test(a_caller_can_take_the_text_after_a_rule),
        cmocka_unit_test(a_bad_rule_says_what_is_wrong),
        cmocka_unit_test(the_handler_that_the_daemon_runs_opens_no_file_of_rules),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
