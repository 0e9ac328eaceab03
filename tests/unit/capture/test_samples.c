/* Logs whose rows are samples, and honest ones that must not be taken for them. */
#include "reading.h"

#include "alloc.h"

typedef enum {
    SECONDS,
    WHOLE_SECONDS,
    MILLISECONDS,
    WINDOWS_TICKS, /* milliseconds, in steps of 15.6 */
    UNIX_NS,
    QPC,
    TIME_OF_DAY, /* in whole seconds, through midnight */
    ISO_TIME,
    MINUTES, /* as a spreadsheet shortens a time */
} spelling;

static const struct {
    const char *header;
    spelling spelled;
} CLOCKS[] = {
    {"time_s", SECONDS},
    {"Time (s)", WHOLE_SECONDS},
    {"time", SECONDS},
    {"Elapsed ms", MILLISECONDS},
    {"timestamp", MILLISECONDS},
    {"uptime", WINDOWS_TICKS},
    {"ts", UNIX_NS},
    {"Timestamp", QPC},
    {"Uhrzeit", TIME_OF_DAY},
    {"date", ISO_TIME},
    {"Time", MINUTES},
    {"TimeInSeconds", MILLISECONDS},
};

static void add_clock(buffer *text, spelling spelled, double ms) {
    int day_s = ((int)(ms / 1e3) + 86390) % 86400, fraction = (int)ms % 1000;
    if (spelled == TIME_OF_DAY) {
        buffer_printf(text, "09.03.2024 %d:%02d:%02d", day_s / 3600, day_s / 60 % 60, day_s % 60);
    } else if (spelled == ISO_TIME) {
        buffer_printf(text, "2024-03-09T%02d:%02d:%02d.%03d+01:00", day_s / 3600, day_s / 60 % 60,
                      day_s % 60, fraction);
    } else if (spelled == MINUTES) {
        buffer_printf(text, "%02d:%02d.%d", day_s / 60 % 60, day_s % 60, fraction / 100);
    } else {
        buffer_printf(text, spelled == SECONDS ? "%.6f" : "%.0f",
                      spelled == SECONDS         ? ms / 1e3
                      : spelled == WHOLE_SECONDS ? floor(ms / 1e3)
                      : spelled == WINDOWS_TICKS ? floor(ms / 15.625) * 15.625
                      : spelled == UNIX_NS       ? 1.7e18 + ms * 1e6
                      : spelled == QPC           ? ms * 1e4
                                                 : ms);
    }
}

/* A row every `sample_ms`, or with 0 a row a frame. The game pauses for 20 s every `pause_rows`. */
static bool is_called_sampled(const char *column, size_t clock, double sample_ms, int pause_rows) {
    buffer text = {0};
    buffer_printf(&text, "%s,%s\n", CLOCKS[clock].header, column);
    uint64_t seed = clock + 1;
    double now_ms = 0;
    for (int row = 1; row <= 900; row++) {
        double frame_ms = 14 + (double)random_below(&seed, 6000) / 1e3 + (row % 97 ? 0 : 80);
        add_clock(&text, CLOCKS[clock].spelled, now_ms);
        buffer_printf(&text, ",%.3f\n", frame_ms);
        now_ms += (sample_ms > 0 ? sample_ms : frame_ms) + (row % pause_rows ? 0 : 20000);
    }
    bool is_sampled = strstr(read_text(text.bytes)->notes.bytes, "rows are samples") != NULL;
    buffer_free(&text);
    return is_sampled;
}

TEST(any_clock_tells_samples_from_frames_with_pauses) {
    static const char *const COLUMNS[] = {"frame_ms", "Frametime (ms)", "MsBetweenPresents"};
    for (size_t i = 0; i < COUNT_OF(COLUMNS) * COUNT_OF(CLOCKS); i++) {
        const char *column = COLUMNS[i % COUNT_OF(COLUMNS)];
        size_t clock = i / COUNT_OF(COLUMNS);
        if (!is_called_sampled(column, clock, 1000, 1000) ||
            !is_called_sampled(column, clock, 100, 300) ||
            is_called_sampled(column, clock, 0, 1000) || is_called_sampled(column, clock, 0, 300)) {
            fail_test("wrong for %s by the clock %s", column, CLOCKS[clock].header);
        }
    }
}

static const char TWO_GAMES[] = "ProcessID,TimeInSeconds,MsBetweenPresents,MsGPUBusy\n"
                                "1,0.016,16,2\n2,0.020,10,2\n2,0.030,10,2\n1,0.032,16,2\n"
                                "2,0.040,10,2\n1,0.048,16,2\n2,0.050,10,2\n1,0.064,16,2\n";

TEST(other_streams_and_parts_of_frames_are_not_samples) {
    assert_string_equal(read_with(TWO_GAMES, &(file_options){.stream = "1"})->notes.bytes, "");
    assert_string_equal(
        read_with(TWO_GAMES, &(file_options){.stream = "2", .column = "MsGPUBusy"})->notes.bytes,
        "");
}

TEST(a_column_that_is_no_clock_shows_nothing) {
    assert_string_equal(
        read_text("time,frame_ms\n3,16\n9,16\n4,16\n8,16\n2,16\n7,16\n")->notes.bytes, "");
    assert_string_equal(read_text("id,frame_ms\n1,16\n2,16\n3,16\n4,16\n")->notes.bytes, "");
}

TEST(mangohud_may_sample_faster_than_the_game_draws) {
    const char *notes = read_text("fps,frametime,elapsed\n30,33,10000000\n30,33,20000000\n"
                                  "30,33,30000000\n30,34,40000000\n")
                            ->notes.bytes;
    assert_contains(notes, "counted more than once. Record with log_interval=0.");
}

TEST(afterburner_is_known_in_any_language_and_with_any_column) {
    static const char *const LOGS[] = {
        "My run\n00, 09-03-2024 10:05:00, Hardware monitoring log v1.5\nFrametime\n16\n",
        ("00, 09.03.2024 10:05:00, \xcb\xee\xe3\r\n01, 09.03.2024 10:05:00, GPU\r\n"
         "02, 09.03.2024 10:05:00, Frametime\r\n80, 09.03.2024 10:05:01, 16.000\r\n"),
        "0;3/9/2024 10:05;Log\n1;3/9/2024 10:05;GPU\n2;3/9/2024 10:05;Frametime\n",
        "09-03-2024, 10:05:00 game.exe benchmark completed, 600 frames rendered in 10.0 s\n",
    };
    for (size_t i = 0; i < COUNT_OF(LOGS); i++) {
        const reading *read = try_reading(span_of(LOGS[i]), &(file_options){.column = "Frametime"});
        assert_contains(read->error.message, "MSI Afterburner");
    }
    assert_string_equal(
        frame_times(read_text("n,at,ms\n0,10:05:00,1\n1,10:05:00,2\n2,10:05:00,3\n")),
        "1000 2000 3000");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_clock_tells_samples_from_frames_with_pauses),
        cmocka_unit_test(other_streams_and_parts_of_frames_are_not_samples),
        cmocka_unit_test(a_column_that_is_no_clock_shows_nothing),
        cmocka_unit_test(mangohud_may_sample_faster_than_the_game_draws),
        cmocka_unit_test(afterburner_is_known_in_any_language_and_with_any_column),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
