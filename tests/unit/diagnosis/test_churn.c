/* Scores the leak rule on recordings of heavy churn. tests/data/traces/README.md describes them. */
#include "scene.h"

#include "capture.h"
#include "harness.h"
#include "heap_floor.h"

typedef struct {
    int yes, unknown, no;
} answers;

static floor_trend judge_recording(const char *name, bool counted) {
    fault error;
    frames set = {0};
    source *file =
        capture_open(source_path(formatted("tests/data/traces/churn/%s.csv", name)), NULL, &error);
    require(file && source_load(file, ALL_FRAMES, &set, &error));
    source_close(file);
    if (!counted) {
        scene_fill(&set, SERIES_GC_COUNT, "", UNKNOWN);
        frames_prune(&set);
    }
    causes study = causes_study(&set, BUDGET_US);
    assert_int_equal(study.collections.reported, counted);
    floor_trend trend = heap_floor_judge(&study).trend;
    scene_end(&set, &study);
    return trend;
}

/* Of the runs that leak, or of those that do not. */
static answers ask_about(bool leaking, bool counted) {
    answers given = {0};
    const char *entry =
        strchr(file_text(source_path("tests/data/traces/churn/index.tsv")), '\n') + 1;
    for (; *entry; entry = strchr(entry, '\n') + 1) {
        char name[64], leak[8];
        require(sscanf(entry, "%63s %7s", name, leak) == 2);
        if ((strcmp(leak, "yes") == 0) == leaking) {
            floor_trend trend = judge_recording(name, counted);
            given.yes += trend == FLOOR_LEAKING;
            given.unknown += trend == FLOOR_UNCLEAR || trend == FLOOR_UNKNOWN;
            given.no += trend == FLOOR_LEVEL || trend == FLOOR_WARMED_UP;
        }
    }
    print_message("%s, collections %s: leak true %d, null %d, false %d\n",
                  leaking ? "leaks" : "no leaks", counted ? "counted" : "inferred", given.yes,
                  given.unknown, given.no);
    assert_int_equal(given.yes + given.unknown + given.no, 12);
    return given;
}

TEST(most_leaks_under_churn_are_found_and_few_are_denied) {
    for (int counted = 0; counted < 2; counted++) {
        answers given = ask_about(true, counted);
        assert_in_range(given.yes, counted ? 10 : 11, 12);
        assert_in_range(given.no, 0, counted ? 1 : 0);
    }
}

TEST(churn_warm_up_and_a_full_cache_are_no_leak) {
    for (int counted = 0; counted < 2; counted++) {
        answers given = ask_about(false, counted);
        assert_int_equal(given.yes, 0);
        assert_in_range(given.no, 10, 12);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(most_leaks_under_churn_are_found_and_few_are_denied),
        cmocka_unit_test(churn_warm_up_and_a_full_cache_are_no_leak),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
