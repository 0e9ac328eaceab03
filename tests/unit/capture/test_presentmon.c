/* Which of PresentMon's rows and times are the game's. */
#include "reading.h"

#include "alloc.h"

TEST(every_layout_of_generated_frames_gives_the_games_intervals) {
#define V2 "ProcessID,SwapChainAddress,FrameType,FrameTime\n"
#define V231 "FrameType,TimeInMs,MsBetweenPresents\n"
    static const char *const FILES[] = {
        V2 "1,0x1,AMD_AFMF,0\n1,0x1,Application,20\n1,0x1,AMD_AFMF,0\n1,0x1,Application,30\n",
        V2 "1,0x1,NotSet,20\n1,0x1,Unknown,0.0\n1,0x1,Application,0.0\n1,0x1,Unknown,30\n",
        V231 "AMD AFMF,20,20\nApplication,20,20\nAMD AFMF,50,30\nApplication,50,30\n",
        V231 "Application,20,20\nAMD AFMF,20,20\nApplication,50,30\nAMD AFMF,50,30\n",
        V231 "Intel XeSS-FG,10,10\nApplication,20,10\n"
             "Intel XeSS-FG,30,10\nIntel XeSS-FG,40,10\nApplication,50,10\n",
        "MsBetweenPresents,MsBetweenAppStart\n20,0\n20,20\n30,0\n30,30\n",
        "//GameName=Rivals\nMsBetweenPresents\n20\n0\n30\n0\n",
        "{\"Runs\": [{\"CaptureData\": {\"MsBetweenPresents\": [0, 20, 0.0, 30]}}]}",
        ("{\"Runs\": [{\"CaptureData\": {\"MsBetweenPresents\": [20, 20, 15, 15],"
         " \"TimeInSeconds\": [0, 0, 0.015, 0.03], \"CpuActive\": [0, 5, 0, 5]}}]}"),
    };
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        const reading *read = read_text(FILES[i]);
        assert_string_equal(frame_times(read), "20000 30000");
        assert_contains(read->notes.bytes, "enerated");
        assert_null(strstr(read->notes.bytes, "samples"));
    }
}

TEST(generation_may_begin_late_in_a_long_capture) {
    buffer text = {0};
    buffer_add_text(&text, V231);
    for (int row = 1; row <= 60000; row++) {
        buffer_printf(&text, "Application,%d,20.0004\n", 20 * row);
    }
    buffer_add_text(&text, "AMD AFMF,1200000,20.0004\nApplication,1200030,30\n");
    const frames *set = &read_text(text.bytes)->frames;
    assert_int_equal(set->count, 60001);
    assert_near(set->frame_us[60000], 30000, 0);
    buffer_free(&text);
}

TEST(the_display_column_keeps_generated_frames) {
    const char *text = "FrameType,MsBetweenPresents,MsBetweenDisplayChange\n"
                       "AMD AFMF,20,9\nApplication,20,11\n";
    assert_contains(read_text(text)->notes.bytes, "give --column MsBetweenDisplayChange");
    const reading *read = read_with(text, &(file_options){.column = "MsBetweenDisplayChange"});
    assert_string_equal(frame_times(read), "9000 11000");
}

TEST(busy_time_is_work_only_where_it_leaves_out_the_wait) {
    const reading *read = read_text("MsBetweenPresents,MsCPUBusy\n16,5\n16,6\n50,49\n16,5\n");
    assert_string_equal(values_of(read, SERIES_BUSY, ""), "5000 6000 49000 5000");
    read = read_text("MsBetweenPresents,MsCPUBusy\n16,15.8\n16,15.9\n50,49\n16,5\n");
    assert_null(frames_values(&read->frames, SERIES_BUSY));
    assert_contains(read->notes.bytes, "limiter");
    read = read_text(
        "{\"Runs\": [{\"CaptureData\": {\"MsBetweenPresents\": [16], \"CpuActive\": [15.8]}}]}");
    assert_null(frames_values(&read->frames, SERIES_BUSY));
}

TEST(a_row_of_totals_or_units_is_no_stream) {
    static const char HEADER[] = "Application,ProcessID,SwapChainAddress,MsBetweenPresents\n";
    static const char ROWS[] = "game.exe,7,0x1A,16\ngame.exe,7,0x1A,17\n";
    static const char *const EXTRA[] = {",,,ms\n",         "name,id,hex,ms\n",  "Total,,,33\n",
                                        "Total,14,0,33\n", "Average,7,,16.5\n", HEADER};
    for (size_t i = 0; i < 2 * COUNT_OF(EXTRA); i++) {
        const char *extra = EXTRA[i / 2];
        const reading *read =
            read_text(formatted("%s%s%s", HEADER, i % 2 ? extra : ROWS, i % 2 ? ROWS : extra));
        assert_string_equal(frame_times(read), "16000 17000");
        assert_contains(read->notes.bytes, i % 2 ? "1, from line 2" : "1, from line 4");
    }
    assert_string_equal(frame_times(read_text(formatted("%s%sSumme,14,0,33\n", HEADER, ROWS))),
                        "16000 17000");
    assert_string_equal(frame_times(read_text(formatted("%sgame.exe,,,16\n", HEADER))), "16000");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_layout_of_generated_frames_gives_the_games_intervals),
        cmocka_unit_test(generation_may_begin_late_in_a_long_capture),
        cmocka_unit_test(the_display_column_keeps_generated_frames),
        cmocka_unit_test(busy_time_is_work_only_where_it_leaves_out_the_wait),
        cmocka_unit_test(a_row_of_totals_or_units_is_no_stream),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
