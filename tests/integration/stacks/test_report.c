/* The call trees that `report` puts in its file. daemon/web/tests checks how they are drawn. */
#include "sampled_file.h"

#include <string.h>

static const char *report_of(const char *file) {
    return cli(NULL, ARGS("report", file, "-o", "-")).out;
}

static json_t *trees_in(const char *page) {
    const char *start = strstr(page, "id=\"data\">");
    assert_non_null(start);
    start = strchr(start, '{');
    json_t *data = parsed_json(formatted("%.*s", (int)strcspn(start, "<"), start));
    return json_object_get(json_array_get(array_at(data, "sources"), 0), "stacks");
}

static void assert_same_calls(json_t *tree, const char *file, const char *flag, const char *which) {
    json_t *answer = parsed_json(cli(NULL, ARGS("stacks", file, flag, which, "--json")).out);
    assert_true(json_equal(array_at(tree, "calls"), array_at(answer, "calls")));
}

TEST(a_report_holds_the_trees_that_stacks_gives) {
    const char *file = save_game(stalling_game("</script><!--", 40, 600), "stalls.fws");
    json_t *trees = trees_in(report_of(file));
    assert_int_equal(json_object_size(trees), 1 + 600 / 30);
    assert_same_calls(json_object_get(trees, "finding 1"), file, "--finding", "1");
    assert_same_calls(json_object_get(trees, "frame 59"), file, "--frame", "59");
}

/* Each hitch has 400 calls, which are about 100 kB of JSON. Later hitches are longer. */
TEST(the_shorter_hitches_give_way_when_trees_are_large) {
    enum {
        PATHS = 20,
        DEPTH = 20
    };
    game_step steps[PATHS];
    for (int path = 0; path < PATHS; path++) {
        steps[path] = (game_step){"main", 0, "update", SAMPLE_RUNNING};
        for (int depth = 0; depth < DEPTH; depth++) {
            steps[path].calls = formatted("%s>step_%d_%d", steps[path].calls, path, depth);
        }
    }
    sampled_game game = {.seed = 1};
    for (int hitch = 0; hitch < 60; hitch++) {
        for (int frame = 0; frame < 29; frame++) {
            PLAY(&game, {"main>animate", 6, "update", SAMPLE_RUNNING});
        }
        for (int path = 0; path < PATHS; path++) {
            steps[path].ms = 5 + hitch;
        }
        game_play(&game, steps, PATHS);
    }
    const char *page = report_of(save_game(game, "wide.fws"));
    json_t *trees = trees_in(page);
    assert_in_range(json_dumpb(trees, NULL, 0, JSON_COMPACT | JSON_REAL_PRECISION(10)), 1300000,
                    1500000);
    assert_non_null(json_object_get(trees, "finding 1"));
    assert_non_null(json_object_get(trees, "frame 1799"));
    assert_null(json_object_get(trees, "frame 29"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_report_holds_the_trees_that_stacks_gives),
        cmocka_unit_test(the_shorter_hitches_give_way_when_trees_are_large),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
