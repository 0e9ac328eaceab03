/* What the commands say of a recording with readings, and of its exports. */
#include "harness.h"

#include <stdio.h>

/* `spawn` stalls for 50 ms every 100 frames. `reading` is those frames' CPU time, kernel time,
 * wait, sleeps, minor faults and bytes from disk. */
static const char *recording(const char *name, const char *reading) {
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "w");
    require(file);
    fputs("frame_ms,spawn_ms,frame_cpu_ms,frame_kernel_ms,frame_run_queue_ms,"
          "frame_voluntary_switches,frame_minor_faults,frame_disk_read_bytes\n",
          file);
    for (int frame = 1; frame <= 600; frame++) {
        fputs(frame % 100 == 0 ? formatted("52,52,%s\n", reading) : "2,2,,,,,,\n", file);
    }
    fclose(file);
    return path;
}

static json_t *first_of(const char *command, const char *key, const char *path) {
    return json_array_get(array_at(cli_json(NULL, ARGS(command, path)), key), 0);
}

TEST(a_read_from_disk_is_told_as_one_in_the_file_and_in_its_exports) {
    const char *paths[] = {recording("disk.csv", "3,1,0,40,0,6000000"), scratch_path("copy.fws"),
                           scratch_path("copy.csv")};
    for (size_t i = 0; i < 3; i++) {
        require(i == 0 || cli(NULL, ARGS("export", paths[i - 1], "-o", paths[i])).status == 0);
        json_t *hitch = first_of("hitches", "hitches", paths[i]);
        assert_string_equal(text_at(hitch, "state"), "blocked");
        assert_string_equal(text_at(hitch, "blocked_on"), "file");
        assert_near(number_at(hitch, "cpu_ms"), 3, 0);
    }
    json_t *finding = first_of("diagnose", "findings", paths[0]);
    assert_string_equal(text_at(finding, "state"), "blocked");
    assert_contains(text_at(finding, "evidence"),
                    "spawn took 52.0 ms, and was blocked for 49.0 ms of that, reading 6");
    assert_contains(text_at(finding, "remedy"), "Read those files ahead of time");
    assert_string_equal(text_at(cli_json(NULL, ARGS("frames", paths[0], "--frame", "99")), "state"),
                        "blocked");
}

TEST(the_remedy_follows_from_the_state) {
    static const char *const cases[][3] = {
        {"2,0,0,1,0,0", "blocked", "Find what spawn waits for"},
        {"52,45,0,0,30000,0", "paging", "Reserve and touch"},
        {"52,0,0,0,0,0", "running", "Spread its work"},
        {"2,0,50,0,0,0", "starved", "Run less beside it"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        json_t *finding = first_of("diagnose", "findings", recording("state.csv", cases[i][0]));
        assert_string_equal(text_at(finding, "state"), cases[i][1]);
        assert_contains(text_at(finding, "remedy"), cases[i][2]);
    }
}

TEST(a_hitch_with_no_reading_has_no_state) {
    json_t *hitch = first_of("hitches", "hitches", recording("bare.csv", ",,,,,"));
    assert_true(json_is_null(json_object_get(hitch, "state")) &&
                json_is_null(json_object_get(hitch, "cpu_ms")) &&
                json_is_null(json_object_get(hitch, "blocked_on")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_read_from_disk_is_told_as_one_in_the_file_and_in_its_exports),
        cmocka_unit_test(the_remedy_follows_from_the_state),
        cmocka_unit_test(a_hitch_with_no_reading_has_no_state),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
