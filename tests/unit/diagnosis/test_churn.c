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

static answers answer_of(floor_trend trend) {
    return (answers){.yes = trend == FLOOR_LEAKING,
                     .unknown = trend == FLOOR_UNCLEAR || trend == FLOOR_UNKNOWN,
                     .no = trend == FLOOR_LEVEL || trend == FLOOR_WARMED_UP};
}

/* Of the runs that leak, or of those that do not. Each must get the same answer whether its
 * collections are counted or inferred. */
static answers ask_about(bool leaking) {
    answers given = {0};
    const char *entry =
        strchr(file_text(source_path("tests/data/traces/churn/index.tsv")), '\n') + 1;
    for (; *entry; entry = strchr(entry, '\n') + 1) {
        char name[64], leak[8];
        require(sscanf(entry, "%63s %7s", name, leak) == 2);
        if ((strcmp(leak, "yes") == 0) == leaking) {
            answers inferred = answer_of(judge_recording(name, false));
            answers counted = answer_of(judge_recording(name, true));
            assert_memory_equal(&inferred, &counted, sizeof counted);
            given.yes += counted.yes;
            given.unknown += counted.unknown;
            given.no += counted.no;
        }
    }
    print_message("%s: leak true %d, null %d, false %d\n", leaking ? "leaks" : "no leaks",
                  given.yes, given.unknown, given.no);
    assert_int_equal(given.yes + given.unknown + given.no, 12);
    return given;
}

TEST(most_leaks_under_churn_are_found_and_none_is_denied) {
    answers given = ask_about(true);
    assert_in_range(given.yes, 11, 12);
    assert_int_equal(given.no, 0);
}

TEST(churn_warm_up_and_a_full_cache_are_no_leak) {
    answers given = ask_about(false);
    assert_int_equal(given.yes, 0);
    assert_in_range(given.no, 8, 12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(most_leaks_under_churn_are_found_and_none_is_denied),
        cmocka_unit_test(churn_warm_up_and_a_full_cache_are_no_leak),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
