/* Background tracks and the device's sensors, from a file to the words of a diagnosis. */
#include "harness.h"

#include <stdio.h>

enum {
    FRAMES = 2400
};

static const char *answer(const char *command, const char *path) {
    return cli(NULL, ARGS(command, path, "--json")).out;
}

/* Every 97th frame takes 50 ms outside its phases, beside a long track that also grows. */
static const char *streaming_game(const char *track_header) {
    const char *path = scratch_path("streaming.csv");
    FILE *file = fopen(path, "w");
    require(file);
    fprintf(file, "frame_ms,update_ms,%s\n", track_header);
    for (int i = 0; i < FRAMES; i++) {
        bool is_slow = i % 97 == 50;
        fprintf(file, "%s,4,%.2f\n", is_slow ? "50" : "16.667", is_slow ? 48 : 2 + i / 200.0);
    }
    require(fclose(file) == 0);
    return path;
}

TEST(a_background_track_is_shown_and_never_blamed_in_any_file) {
    const char *ordinary = answer("diagnose", streaming_game("track.streaming_ms"));
    assert_contains(ordinary, "the streaming track");
    assert_contains(ordinary, "\"decay\"");

    const char *paths[] = {streaming_game("background_track.streaming_ms"),
                           scratch_path("again.fws"), scratch_path("again.csv")};
    for (size_t i = 0; i < 3; i++) {
        if (i > 0) {
            assert_int_equal(cli(NULL, ARGS("export", paths[i - 1], "-o", paths[i])).status, 0);
        }
        const char *diagnosis = answer("diagnose", paths[i]);
        assert_contains(diagnosis, "\"spikes\"");
        assert_null(strstr(diagnosis, "streaming track"));
        assert_null(strstr(diagnosis, "\"decay\""));
        assert_contains(answer("phases", paths[i]), "\"streaming\"");
        assert_contains(answer("phases", paths[i]), "\"background\"");
    }
}

/* Both phases slow by 1.8 times from the middle on. The sensors are read every 240 frames. */
static const char *slowing_game(const char *sensors_before, const char *sensors_after) {
    const char *path = scratch_path("slowing.csv");
    FILE *file = fopen(path, "w");
    require(file);
    fprintf(file, "frame_ms,update_ms,render_ms,entities,device_celsius,device_mhz\n");
    for (int i = 0; i < FRAMES; i++) {
        bool after = i >= FRAMES / 2;
        const char *sensors = after ? sensors_after : sensors_before;
        fprintf(file, "%s,300,%s\n", after ? "19.8,9,10.8" : "16.667,5,6",
                i % 240 == 15 ? sensors : ",");
    }
    require(fclose(file) == 0);
    return path;
}

TEST(a_slowed_device_is_called_hot_only_if_it_got_hotter) {
    const char *path = slowing_game("55,2800", "84,1500");
    const char *diagnosis = answer("diagnose", path);
    assert_contains(diagnosis, "the device: heat");
    assert_contains(diagnosis, "55 degrees C before, and 84 after");
    assert_contains(diagnosis, "2,800 MHz before, and 1,500 after");
    assert_int_equal(
        cli(NULL, ARGS("check", path, "temperature.max_celsius == 84", "clock.last_mhz == 1500"))
            .status,
        0);

    diagnosis = answer("diagnose", slowing_game("55,2800", "54,1500"));
    assert_contains(diagnosis, "the device: lower clocks or power saving");
    assert_null(strstr(diagnosis, "heat"));
    assert_null(strstr(diagnosis, "cool"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_background_track_is_shown_and_never_blamed_in_any_file),
        cmocka_unit_test(a_slowed_device_is_called_hot_only_if_it_got_hotter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
