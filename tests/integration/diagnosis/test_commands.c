/* frames, hitches, memory and diagnose, as a user meets them. */
#include "harness.h"

#include <signal.h>
#include <stdio.h>

typedef enum {
    WITH_HEAP,
    WITHOUT_HEAP,
    FROZEN_HEAP
} heap_column;

/* The reference case: 6 ms frames, 800 allocations a frame while coins are collected and 3
 * otherwise, and a 42 ms pause after each 20 such frames. Frame numbers start at 1000. */
static const char *coins_file(heap_column heap) {
    const char *path = scratch_path("coins.csv");
    FILE *file = fopen(path, "w");
    require(file);
    fprintf(file, "frame,frame_ms,update_ms,render_ms,allocs,heap_bytes,section,marker\n");
    int garbage = 0;
    for (int row = 0; row < 2000; row++) {
        int allocs = row % 50 < 20 ? 800 : 3;
        int pause_ms = row % 50 == 10 ? 42 : 0;
        garbage = pause_ms > 0 ? 0 : garbage + 64 * allocs;
        fprintf(file, "%d,%d,%d,3,%d,%s,cave,%s\n", 1000 + row, 6 + pause_ms, 3 + pause_ms, allocs,
                heap == WITHOUT_HEAP ? ""
                                     : formatted("%d", 20000000 + (heap == WITH_HEAP) * garbage),
                row % 50 == 0 ? "coin" : "");
    }
    assert_int_equal(fclose(file), 0);
    return path;
}

/* A command's text, with each run of spaces and line breaks as one space. */
static const char *said(const char *const *arguments) {
    run_result result = cli(NULL, arguments);
    assert_int_equal(result.status, 0);
    char *line = strdup(result.out);
    require(line);
    size_t length = 0;
    for (const char *next = result.out; *next; next++) {
        bool is_space = *next == ' ' || *next == '\n';
        if (!is_space || (length > 0 && line[length - 1] != ' ')) {
            line[length++] = (char)(is_space ? ' ' : *next);
        }
    }
    const char *kept = formatted("%.*s", (int)length, line);
    free(line);
    return kept;
}

TEST(diagnose_tells_the_reference_case) {
    const char *text = said(ARGS("diagnose", coins_file(WITH_HEAP)));
    assert_contains(text, "spikes: P50 is fine at 6.0 ms, but P99 is 48.0 ms");
    assert_contains(text, "gc: garbage collection is behind all 40 slow frames");
    assert_contains(text, "sawtooth");
    assert_contains(text, "40 collections (inferred from the heap), one about every 0.34 s");
    assert_contains(text, "from 3 to about 800 a frame");
    assert_contains(text, "Pool objects");
    assert_contains(text, "Estimate With that cause removed, P99 would be about 6.0 ms");
}

TEST(without_a_usable_heap_gc_is_a_stated_suspicion_and_memory_is_unknown) {
    for (heap_column heap = WITHOUT_HEAP; heap <= FROZEN_HEAP; heap++) {
        const char *path = coins_file(heap);
        const char *text = said(ARGS("diagnose", path));
        assert_contains(text, "gc (suspected)");
        assert_contains(text, heap == FROZEN_HEAP ? "is frozen" : "fw_heap()");
        assert_string_equal(text_at(cli_json(NULL, ARGS("diagnose", path)), "cause"), "gc");
        json_t *memory = cli_json(NULL, ARGS("memory", path));
        assert_true(json_is_null(json_object_get(memory, "leak")));
        assert_true(json_is_null(json_object_get(memory, "collection_count")));
        assert_int_equal(json_array_size(array_at(memory, "collections")), 0);
    }
}

TEST(memory_asks_for_the_heap_only_of_those_who_can_report_it) {
    assert_contains(said(ARGS("memory", coins_file(WITHOUT_HEAP))), "report it once a frame");
    const char *text = said(ARGS("memory", source_path("tests/data/inputs/fraps.csv")));
    assert_contains(text, "this capture has no heap figure");
    assert_null(strstr(text, "fw_"));
}

TEST(hitches_and_collections_carry_the_games_frame_numbers) {
    const char *path = coins_file(WITH_HEAP);
    json_t *hitches = array_at(cli_json(NULL, ARGS("hitches", path)), "hitches");
    json_t *memory = cli_json(NULL, ARGS("memory", path));
    assert_int_equal(json_array_size(hitches), 40);
    for (size_t i = 0; i < 40; i++) {
        json_t *hitch = json_array_get(hitches, i);
        assert_near(number_at(hitch, "frame"), 1010 + 50 * i, 0);
        assert_near(number_at(json_array_get(array_at(memory, "collections"), i), "frame"),
                    1010 + 50 * i, 0);
        assert_near(number_at(hitch, "ms"), 48, 0);
        assert_string_equal(text_at(hitch, "cause"), "gc");
        assert_string_equal(text_at(hitch, "phase"), "update");
        assert_contains(text_at(hitch, "evidence"), "allocs 800 (usually 3); near 'coin'");
    }
    assert_true(json_is_false(json_object_get(memory, "leak")));
}

TEST(over_lists_the_frames_above_a_time_and_not_those_at_it) {
    const char *path = coins_file(WITH_HEAP);
    assert_near(number_at(cli_json(NULL, ARGS("hitches", path, "--over", "5.999")), "count"), 2000,
                0);
    assert_near(number_at(cli_json(NULL, ARGS("hitches", path, "--over", "6")), "count"), 40, 0);
    assert_int_equal(cli(NULL, ARGS("hitches", path, "--over", "soon")).status, 2);
}

TEST(frames_are_listed_whole_or_by_the_page) {
    const char *path = coins_file(WITH_HEAP);
    assert_int_equal(json_array_size(array_at(cli_json(NULL, ARGS("frames", path)), "frames")),
                     2000);
    json_t *page =
        array_at(cli_json(NULL, ARGS("frames", path, "--after", "1008", "--limit", "2")), "frames");
    assert_int_equal(json_array_size(page), 2);
    assert_true(json_is_null(json_object_get(json_array_get(page, 0), "cause")));
    assert_string_equal(text_at(json_array_get(page, 1), "cause"), "gc");
    assert_near(number_at(json_array_get(page, 1), "phase.update_ms"), 45, 0);
}

TEST(one_frame_is_shown_beside_the_usual_one) {
    const char *path = coins_file(WITH_HEAP);
    const char *const commands[] = {"frames", "hitches"};
    for (size_t i = 0; i < 2; i++) {
        const char *text = said(ARGS(commands[i], path, "--frame", "1060"));
        assert_contains(text, "Section cave");
        assert_contains(text, "update phase 45.00 ms 3.00 ms");
        assert_contains(text, "allocs 800 3");
        assert_contains(text, "1050 coin");
        run_result missing = cli(NULL, ARGS(commands[i], path, "--frame", "5"));
        assert_int_equal(missing.status, 2);
        assert_contains(missing.err, "from 1000 to 2999");
    }
}

TEST(frame_times_alone_get_a_pattern_and_the_calls_to_add) {
    const char *lines = "frame_ms\n";
    for (int row = 0; row < 200; row++) {
        lines = formatted("%s%d\n", lines, row == 100 ? 12000 : 5);
    }
    const char *path = scratch_file("bare.csv", lines);
    const char *text = said(ARGS("diagnose", path));
    assert_contains(text, "Cause other");
    assert_contains(text, "fw_begin()");
    assert_contains(text, "fw_heap()");
    json_t *hitch = json_array_get(array_at(cli_json(NULL, ARGS("hitches", path)), "hitches"), 0);
    assert_true(json_is_true(json_object_get(hitch, "stall")));
    assert_string_equal(text_at(cli_json(NULL, ARGS("diagnose", path, "--skip-stalls")), "cause"),
                        "none");
}

TEST(too_few_frames_get_no_verdict) {
    const char *path = coins_file(WITH_HEAP);
    const char *const ranges[] = {"0:10", "1010:1011", "1008:1013"};
    for (size_t i = 0; i < 3; i++) {
        run_result result = cli(NULL, ARGS("diagnose", path, "--frames", ranges[i], "--json"));
        assert_int_equal(result.status, 3);
        assert_contains(result.out, "Too few frames");
        said(ARGS("frames", path, "--frames", ranges[i]));
        said(ARGS("hitches", path, "--frames", ranges[i]));
        assert_contains(said(ARGS("memory", path, "--frames", ranges[i])), "Leak n/a");
    }
}

TEST(a_file_and_its_stored_session_get_the_same_answers) {
    const char *path = source_path("tests/data/traces/java-serial_mixed.csv");
    const char *const answers[][2] = {{"diagnose", "findings"},
                                      {"hitches", "by_cause"},
                                      {"memory", "collections"},
                                      {"memory", "floor_bytes_per_s"},
                                      {"frames", "frames"}};
    test_daemon daemon = daemon_prepare(NULL);
    daemon_start(&daemon);
    cli_json(&daemon, ARGS("import", path));
    for (size_t i = 0; i < sizeof answers / sizeof *answers; i++) {
        json_t *file = cli_json(NULL, ARGS(answers[i][0], path, "--target-fps", "120"));
        json_t *stored = cli_json(&daemon, ARGS(answers[i][0], "last", "--target-fps", "120"));
        assert_true(json_equal(json_object_get(file, answers[i][1]),
                               json_object_get(stored, answers[i][1])));
    }
    assert_int_equal(daemon_stop(&daemon, SIGTERM), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(diagnose_tells_the_reference_case),
        cmocka_unit_test(without_a_usable_heap_gc_is_a_stated_suspicion_and_memory_is_unknown),
        cmocka_unit_test(memory_asks_for_the_heap_only_of_those_who_can_report_it),
        cmocka_unit_test(hitches_and_collections_carry_the_games_frame_numbers),
        cmocka_unit_test(over_lists_the_frames_above_a_time_and_not_those_at_it),
        cmocka_unit_test(frames_are_listed_whole_or_by_the_page),
        cmocka_unit_test(one_frame_is_shown_beside_the_usual_one),
        cmocka_unit_test(frame_times_alone_get_a_pattern_and_the_calls_to_add),
        cmocka_unit_test(too_few_frames_get_no_verdict),
        cmocka_unit_test(a_file_and_its_stored_session_get_the_same_answers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
