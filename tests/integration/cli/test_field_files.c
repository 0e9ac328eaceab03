/* Other tools' files in tests/data/field, as the CLI reads them. */
#include "harness.h"

static const char *field(const char *name) {
    return source_path(formatted("tests/data/field/%s", name));
}

static json_t *stats(const char *name) {
    return cli_json(NULL, ARGS("stats", field(name)));
}

static const char *notes_of(const json_t *reply) {
    const char *all = "";
    for (size_t i = 0; i < json_array_size(array_at(reply, "notes")); i++) {
        all = formatted("%s%s\n", all,
                        json_string_value(json_array_get(array_at(reply, "notes"), i)));
    }
    return all;
}

TEST(afterburner_is_refused_by_name) {
    for (const char *const *name = ARGS("afterburner.hml", "afterburner-wide.hml"); *name; name++) {
        run_result result = cli(NULL, ARGS("stats", field(*name)));
        assert_int_equal(result.status, 2);
        assert_contains(result.err, "MSI Afterburner");
    }
    assert_contains(cli(NULL, ARGS("stats", "absent.HML")).err, "cannot open");
}

TEST(a_sample_a_second_is_called_so) {
    assert_contains(notes_of(stats("sampled-log.csv")), "The rows are samples");
}

TEST(only_the_games_own_frames_count) {
    static const struct {
        const char *name;
        int frames;
        double mean_ms, max_ms;
        const char *note;
    } CASES[] = {
        {"gfxinfo-stale.txt", 38, 8.366, 11.796, "left out: 2, from line 26"},
        {"gfxinfo-garbage.txt", 39, 8.446, 11.951, "left out: 1, from line 48"},
        {"generated-zero.csv", 60, 19.994, 21.731, "Generated frames"},
        {"metal-hud.log", 60, 18.058, 33.33, NULL},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        json_t *reply = stats(CASES[i].name);
        assert_near(number_at(reply, "frames"), CASES[i].frames, 0);
        assert_near(number_at(reply, "mean_ms"), CASES[i].mean_ms, 0.002);
        assert_near(number_at(reply, "max_ms"), CASES[i].max_ms, 0.002);
        if (CASES[i].note) {
            assert_contains(notes_of(reply), CASES[i].note);
        } else {
            assert_string_equal(notes_of(reply), "");
        }
    }
}

TEST(a_generated_frame_does_not_double_a_hitch) {
    json_t *reply = stats("generated-repeat.csv");
    assert_near(number_at(reply, "frames"), 600, 0);
    assert_near(number_at(reply, "hitches"), 6, 0);
    assert_contains(notes_of(reply), "Generated frames");
}

TEST(the_refresh_period_of_gfxinfo_is_the_budget) {
    assert_near(number_at(stats("gfxinfo-120hz.txt"), "budget_ms"), 8.333, 0.002);
}

TEST(a_limiters_wait_makes_no_frame_slow) {
    json_t *reply = cli_json(NULL, ARGS("diagnose", field("presentmon-limiter.csv")));
    assert_near(number_at(reply, "slow_frames"), 1, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(afterburner_is_refused_by_name),
        cmocka_unit_test(a_sample_a_second_is_called_so),
        cmocka_unit_test(only_the_games_own_frames_count),
        cmocka_unit_test(a_generated_frame_does_not_double_a_hitch),
        cmocka_unit_test(the_refresh_period_of_gfxinfo_is_the_budget),
        cmocka_unit_test(a_limiters_wait_makes_no_frame_slow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
