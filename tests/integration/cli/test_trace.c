/* `export --format trace`. */
#include "harness.h"

static json_t *events_of(const char *path) {
    run_result result = cli(NULL, ARGS("export", path, "--format", "trace"));
    assert_int_equal(result.status, 0);
    return array_at(parsed_json(result.out), "traceEvents");
}

/* The `nth` event of this kind and name, counting from 0, or null. */
static json_t *find(const json_t *events, const char *kind, const char *name, size_t nth) {
    for (size_t i = 0; i < json_array_size(events); i++) {
        json_t *event = json_array_get(events, i);
        if (strcmp(text_at(event, "ph"), kind) == 0 && strcmp(text_at(event, "name"), name) == 0 &&
            nth-- == 0) {
            return event;
        }
    }
    return NULL;
}

static void assert_slice(const json_t *event, double at_us, double duration_us) {
    assert_near(number_at(event, "ts"), at_us, 0);
    assert_near(number_at(event, "dur"), duration_us, 0);
}

TEST(each_thing_is_placed_as_the_manual_says) {
    json_t *events = events_of(scratch_file(
        "small.csv", "frame,frame_ms,update_ms,render_ms,gpu_ms,draw_calls,section,marker\n"
                     "0,10,2,3,12,400,cave,\n"
                     "1,8,6,5,,400,cave,\"say \"\"hi\"\"\"\n"
                     "4,9,1,0,1,700,,\n"));
    assert_slice(find(events, "X", "frame", 1), 10000, 8000);
    assert_slice(find(events, "X", "render", 0), 2000, 3000);
    assert_slice(find(events, "X", "render", 1), 16000, 2000); /* cut at the frame's end */
    assert_null(find(events, "X", "render", 2));
    assert_slice(find(events, "X", "cave", 0), 0, 18000);
    assert_near(number_at(find(events, "e", "gpu", 0), "ts"), 12000, 0);
    assert_near(number_at(find(events, "b", "gpu", 1), "ts"), 18000, 0);
    assert_near(number_at(find(events, "i", "say \"hi\"", 0), "ts"), 10000, 0);
    assert_near(number_at(find(events, "i", "2 frames dropped", 0), "ts"), 18000, 0);
    assert_near(number_at(json_object_get(find(events, "C", "draw_calls", 1), "args"), "value"),
                700, 0);
}

TEST(its_collections_and_causes_are_those_of_the_reports) {
    const char *path = source_path("tests/data/traces/node-v8_churn.csv");
    json_t *events = events_of(path);
    json_t *collections = array_at(cli_json(NULL, ARGS("memory", path)), "collections");
    json_t *hitches = array_at(cli_json(NULL, ARGS("hitches", path)), "hitches");
    size_t count = json_array_size(collections);
    assert_true(count > 0 && json_array_size(hitches) > 0);
    for (size_t i = 0; i < count; i++) {
        assert_near(number_at(json_object_get(find(events, "X", "collection", i), "args"), "frame"),
                    number_at(json_array_get(collections, i), "frame"), 0);
    }
    assert_null(find(events, "X", "collection", count));
    json_t *first = json_array_get(hitches, 0);
    json_t *slice = find(events, "X", formatted("frame (%s)", text_at(first, "cause")), 0);
    assert_near(number_at(json_object_get(slice, "args"), "frame"), number_at(first, "frame"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_thing_is_placed_as_the_manual_says),
        cmocka_unit_test(its_collections_and_causes_are_those_of_the_reports),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
