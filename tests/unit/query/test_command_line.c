/* Words, flags, the spelling of a source, and help. */
#include "samples.h"

#include "alloc.h"
#include "invocation.h"
#include "quantity.h"
#include "shell_words.h"

static const char *say(const char *line) {
    return answer(NULL, &(frames){0}, line);
}

TEST(quotes_work_as_in_a_shell_with_no_expansion) {
    static const char LINE[] = " a 'b c'\"d \\\" \\n\" e\\ f '' $HOME *\r";
    static const char *const EXPECTED[] = {"a", "b cd \" \\n", "e f", "", "$HOME", "*"};
    words split;
    fault error;
    require(words_split(LINE, strlen(LINE), &split, &error));
    assert_int_equal(split.count, COUNT_OF(EXPECTED));
    for (size_t i = 0; i < COUNT_OF(EXPECTED); i++) {
        assert_string_equal(split.items[i], EXPECTED[i]);
    }
    words_free(&split);
    assert_contains(say("stats 'last"), "never closed");
    assert_false(words_split("a\0b", 3, &split, &error));
}

TEST(any_quoted_word_comes_back_unchanged) {
    static const char LETTERS[] = "ab '\"\\\t-=";
    uint64_t seed = 3;
    for (int round = 0; round < 2000; round++) {
        char given[3][8] = {""};
        buffer line = {0};
        for (size_t i = 0; i < 3; i++) {
            for (size_t at = 0, length = random_below(&seed, 8); at < length; at++) {
                given[i][at] = LETTERS[random_below(&seed, sizeof LETTERS - 1)];
            }
            words_add_quoted(&line, given[i]);
        }
        words split;
        fault error;
        require(words_split(line.bytes, line.length, &split, &error) && split.count == 3);
        for (size_t i = 0; i < 3; i++) {
            assert_string_equal(split.items[i], given[i]);
        }
        words_free(&split);
        buffer_free(&line);
    }
}

TEST(a_mistyped_command_or_flag_suggests_the_nearest) {
    assert_contains(say("sesions"), "Did you mean 'sessions'?");
    assert_contains(say("sttas 1"), "Did you mean 'stats'?");
    assert_contains(say("diag 1"), "Did you mean 'diagnose'?");
    assert_contains(say("stats 1 --widnow"), "Did you mean '--window'?");
    assert_contains(say("stats 1 -json"), "Did you mean '--json'?");
    assert_contains(say("stats 1 --budget=4"), "Did you mean '--budget-ms'?");
    assert_null(strstr(say("xylophone"), "Did you mean"));
}

TEST(a_bad_flag_names_the_cause) {
    assert_contains(say("stats"), "stats needs SOURCE");
    assert_contains(say("stats 1 2"), "'2' is one word too many");
    assert_contains(say("stats 1 --last"), "--last needs a value");
    assert_contains(say("stats 1 --last 5"), "--last: '5' is not a duration");
    assert_contains(say("stats 1 --window=3"), "takes no value");
    assert_contains(say("stats 1 --frames 9:3"), "ends before it starts");
    assert_contains(say("stats 1 --target-fps 0"), "must be from");
    assert_contains(say("stats 1 --target-fps nan"), "is not a number");
    assert_contains(say("stats 1 --target-fps 30 --budget-ms 4"), "not both");
    assert_contains(say("stats 1 --column x"), "is for files");
}

TEST(a_failure_is_json_even_if_parsing_stops_before_the_flag) {
    json_t *error = json_object_get(parsed_json(say("sttas --json")), "error");
    assert_string_equal(text_at(error, "code"), "usage");
    assert_contains(text_at(error, "message"), "sttas");
}

TEST(every_command_has_help_and_an_example_that_parses) {
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        const command *one = COMMANDS[i];
        assert_contains(say("help"), one->name);
        assert_string_equal(say(formatted("%s --help", one->name)),
                            say(formatted("help %s", one->name)));
        assert_contains(text_at(parsed_json(say(formatted("%s -h --json", one->name))), "example"),
                        one->example);
        words split;
        invocation call;
        fault error;
        require(words_split(one->example, strlen(one->example), &split, &error));
        if (!invocation_parse(split.items, split.count, &call, &error)) {
            fail_test("%s", error.message);
        }
        assert_ptr_equal(call.command, one);
        invocation_free(&call);
        words_free(&split);
    }
}

TEST(spelling_alone_tells_what_a_source_is) {
    static const struct {
        const char *spelling;
        source_name_kind kind;
    } CASES[] = {{"-", NAME_FILE},       {"run.CSV", NAME_FILE},   {"./game", NAME_FILE},
                 {"file:42", NAME_FILE}, {"42", NAME_ID},          {"last", NAME_LAST},
                 {"a=1,b=2", NAME_TAGS}, {"game.exe", NAME_APP},   {"2048x", NAME_APP},
                 {"app:2048", NAME_APP}, {"app:a/b.csv", NAME_APP}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        source_name name;
        fault error;
        require(source_name_parse(CASES[i].spelling, &name, &error));
        assert_int_equal(name.kind, CASES[i].kind);
        source_name_free(&name);
    }
    assert_contains(say("stats a=1,b"), "'b' is not a tag");
    assert_contains(say("stats app:"), "names nothing");
}

TEST(durations_and_sizes_take_their_units) {
    int64_t read = 0;
    fault error;
    assert_true(parse_duration("1.5m", &read, &error) && read == 90000000);
    assert_true(parse_duration("250ms", &read, &error) && read == 250000);
    assert_true(parse_duration("0", &read, &error) && read == 0);
    assert_true(parse_size("2GB", &read, &error) && read == 2000000000);
    assert_true(parse_size("1MiB", &read, &error) && read == 1048576);
    assert_false(parse_duration("-1s", &read, &error));
    assert_false(parse_duration("1e300d", &read, &error));
    assert_false(parse_size("0x10", &read, &error));
}

TEST(names_give_roles) {
    static const char *const PHASES[][2] = {{"update", "logic"},
                                            {"AI", "logic"},
                                            {"draw", "render"},
                                            {"RenderThread", "render"},
                                            {"physics_update", "physics"},
                                            {"PhysX", "physics"},
                                            {"VSync", "idle"},
                                            {"wait_for_render", "idle"},
                                            {"GPUTime", "gpu"},
                                            {"shader compile", "io"},
                                            {"audio", "other"},
                                            {"rain", "other"}};
    for (size_t i = 0; i < COUNT_OF(PHASES); i++) {
        assert_string_equal(role_name(role_from_series_name(SERIES_PHASE, PHASES[i][0])),
                            PHASES[i][1]);
    }
    assert_int_equal(role_from_series_name(SERIES_COUNTER, "RHI/DrawCalls"), ROLE_DRAW_CALLS);
    assert_int_equal(role_from_series_name(SERIES_COUNTER, "entities"), ROLE_ENTITIES);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quotes_work_as_in_a_shell_with_no_expansion),
        cmocka_unit_test(any_quoted_word_comes_back_unchanged),
        cmocka_unit_test(a_mistyped_command_or_flag_suggests_the_nearest),
        cmocka_unit_test(a_bad_flag_names_the_cause),
        cmocka_unit_test(a_failure_is_json_even_if_parsing_stops_before_the_flag),
        cmocka_unit_test(every_command_has_help_and_an_example_that_parses),
        cmocka_unit_test(spelling_alone_tells_what_a_source_is),
        cmocka_unit_test(durations_and_sizes_take_their_units),
        cmocka_unit_test(names_give_roles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
