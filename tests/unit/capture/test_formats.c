/* What each tool's format holds beside its frame times. */
#include "reading.h"

static const char STREAMS[] = "Application,ProcessID,SwapChainAddress,MsBetweenPresents\n"
                              "dwm.exe,4,0x00A0,1\n"
                              "game.exe,10,0x00B0,2\n"
                              "game.exe,10,0x0,3\n"
                              "game.exe,10,0x00B0,4\n";

static const reading *stream_of(const char *text, const char *wanted) {
    return try_reading(span_of(text), &(file_options){.stream = wanted});
}

TEST(streams_are_never_mixed) {
    assert_contains(refusal(STREAMS), "3 streams, which are never mixed. Choose one:\n"
                                      "  --stream 10:0x00B0  2 rows from line 3  game.exe\n");
    assert_contains(stream_of(STREAMS, "10")->error.message, "2 of its streams fit '10'");
    assert_contains(stream_of(STREAMS, "1")->error.message, "no stream '1'");
    assert_contains(stream_of("frame_ms\n1\n", "1")->error.message, "only one stream");
    assert_string_equal(frame_times(stream_of(STREAMS, "4")), "1000");
    assert_string_equal(frame_times(stream_of(STREAMS, "DWM.exe")), "1000");
    assert_string_equal(frame_times(stream_of(STREAMS, "10:0")), "3000");
    const reading *read = stream_of(STREAMS, "10:0xb0");
    assert_string_equal(frame_times(read), "2000 4000");
    assert_string_equal(read->info.app, "game.exe");
    assert_int_equal(read->info.pid, 10);
}

TEST(presentmon_keeps_its_cpu_and_gpu_times) {
    const reading *read =
        read_text("ProcessID,SwapChainAddress,FrameTime,CPUBusy,GPUBusy\n"
                  "1,0x1,16,9,NA\n1,0x1,NA,9,1\n1,0x1,17,10,12\n1,0x1,18,10,-3\n");
    assert_string_equal(frame_times(read), "16000 17000 18000");
    assert_string_equal(values_of(read, SERIES_BUSY, ""), "9000 10000 10000");
    assert_string_equal(values_of(read, SERIES_TRACK, "gpu"), "? 12000 ?");
    assert_int_equal(read->info.dropped, 0);
    assert_contains(read->notes.bytes, "were left out: 1, from line 3");
}

TEST(presentmon_without_a_frame_time_has_it_in_two_parts) {
    const reading *read = read_text("ProcessID,SwapChainAddress,CPUBusy,CPUWait\n1,0x1,6.5,4\n");
    assert_string_equal(frame_times(read), "10500");
    assert_string_equal(read->info.column, "CPUBusy + CPUWait");
}

TEST(frame_generation_gets_a_hint_and_the_display_column_is_steady) {
    const char *text = file_text(source_path("tests/data/inputs/frame-generation.csv"));
    assert_contains(read_text(text)->notes.bytes, "--column MsBetweenDisplayChange");
    const reading *read = read_with(formatted("%sgame.exe,10,0x1,5,0\n", text),
                                    &(file_options){.column = "MsBetweenDisplayChange"});
    assert_string_equal(frame_times(read), "10000 10000 10000 10000 10000 10000");
    assert_contains(read->notes.bytes, "left out: 1.");
    read = read_text("MsBetweenPresents,MsBetweenDisplayChange\n1,1\n19,19\n1,1\n19,19\n");
    assert_string_equal(read->notes.bytes, "");
}

TEST(mangohud_says_when_its_rows_are_samples) {
    const char *header = "os,cpu,gpu\nLinux,Zen,Vega\nfps,frametime,elapsed\n";
    const reading *read =
        read_text(formatted("%sinf,0,0\n50,20000,100000000\n2,500000,900000000\n", header));
    assert_string_equal(spelled(&read->frames), "0@0+0 1@100000+20000 2@900000+500000 ");
    assert_contains(read->notes.bytes, "samples");
    assert_string_equal(source_info_tag(&read->info, "gpu"), "Vega");
    read = read_text(formatted("%s0.5,2000,2000000000\n50,20,2020100000\n", header));
    assert_string_equal(spelled(&read->frames), "0@0+2000000 1@2000000+20000 ");
    assert_string_equal(read->notes.bytes, "");
}

static const char UNREAL[] = "EVENTS,FrameTime,GameThreadTime\n"
                             ",16,9\n"
                             "LoadMap##3.5;[a],40,33,12,900\n"
                             "EVENTS,FrameTime,GameThreadTime,GPUTime,RHI/DrawCalls\n"
                             "[HasHeaderRowAtEnd],1,[buildversion],CL-7,[targetframerate],30\n";

TEST(unreal_has_the_columns_of_its_last_header) {
    const reading *read = read_file(scratch_file("unreal.csv", UNREAL), NULL);
    assert_string_equal(spelled(&read->frames), "0@0+16000 1@16000+40000 \n"
                                                "track 'game_thread': 9000 33000\n"
                                                "track 'gpu': ? 12000\n"
                                                "counter 'draw_calls': ? 900\n"
                                                "marker 1 'LoadMap'\nmarker 1 '[a]'");
    assert_string_equal(read->info.build, "CL-7");
    assert_near(read->info.target_fps, 30, 0);
    assert_int_equal(source_info_role(&read->info, SERIES_TRACK, "game_thread"), ROLE_LOGIC);
    assert_string_equal(read->notes.bytes, "");
    assert_contains(read_text(UNREAL)->notes.bytes, "GPUTime is named only in the last header");
}

static const char *gfxinfo_window(const char *window, const char *rows) {
    return formatted(
        "** Graphics info for pid 25 [com.game] **\n"
        "\tcom.game/com.game.Main/android.view.ViewRootImpl@%s (visibility=0)\n"
        "---PROFILEDATA---\n"
        "Flags,FrameTimelineVsyncId,IntendedVsync,SwapBuffers,FrameCompleted,GpuCompleted,\n"
        "%s---PROFILEDATA---\nView hierarchy:\n  7 views, 1,5 kB\n",
        window, rows);
}

TEST(gfxinfo_joins_overlapping_dumps_and_keeps_windows_apart) {
    const char *first = gfxinfo_window("a1", "0,1,10000000,12000000,15000000,15000000,\n"
                                             "0,2,30000000,31000000,9223372036854775807,0,\n");
    const char *again =
        gfxinfo_window("a1", "0,1,10000000,12000000,15000000,15000000,\n"
                             "0,2,30000000,31000000,37000000,9223372036854775807,\n");
    const char *other = gfxinfo_window("b2", "0,3,20000000,21000000,22000000,0,\n");
    const reading *read = read_text(formatted("%s%s%s", gfxinfo_window("c3", ""), first, again));
    assert_string_equal(spelled(&read->frames), "0@0+5000 1@20000+7000 \ntrack 'gpu': 3000 ?");
    assert_string_equal(read->info.app, "com.game");
    assert_contains(read->notes.bytes, "render times");
    const char *both = formatted("%s%s", first, other);
    assert_contains(refusal(both), "--stream 25:b2  1 row from line 14  com.game");
    assert_string_equal(frame_times(stream_of(both, "25:b2")), "2000");
    const char *twice = gfxinfo_window("a1", "0,1,1000,0,2000,0,\n0,2,1000,0,3000,0,\n");
    assert_string_equal(frame_times(read_text(twice)), "1 2");
    assert_contains(refusal(gfxinfo_window("a1", "")), "SurfaceFlinger");
    assert_contains(refusal("** Graphics info for pid 25 [com.game] **\n"), "PACKAGE framestats");
}

TEST(gfxinfo_leaves_out_impossible_rows) {
    const reading *read = read_text(gfxinfo_window(
        "a1", "0,1,10000000,12000000,15000000,0,\n"
              "0,2,20000000,21000000,15000000,0,\n0,3,30000000,34000000,31000000,0,\n"
              "0,4,40000000,41000000,216173786102408947,0,\n0,5,50000000,51000000,950000000,0,\n"));
    assert_string_equal(frame_times(read), "5000 900000");
    assert_contains(read->notes.bytes, "left out: 3, from line 6");
}

TEST(gfxinfo_has_the_refresh_period_under_either_header) {
    static const char ROWS[] = "0,5000000000,5000000100,16666667,5004000000\n"
                               "0,5020000000,5020000100,11111111,5024000000\n"
                               "0,5040000000,5040000100,11111111,5044000000\n";
    for (int swapped = 0; swapped < 2; swapped++) {
        const reading *read = read_text(formatted(
            "Flags,IntendedVsync,%s,FrameCompleted\n%s",
            swapped ? "FrameInterval,FrameStartTime" : "FrameStartTime,FrameInterval", ROWS));
        assert_near(read->info.target_fps, 90, 0);
        assert_contains(read->notes.bytes, "Frames at other rates: 1.");
        assert_null(strstr(read->notes.bytes, "samples"));
    }
}

TEST(surfaceflinger_makes_no_frame_of_the_time_between_dumps) {
    const reading *read = read_text("8333333\n0  0  0\n1  10000000  1\n1  20000000  1\n\n"
                                    "8333333\n1  20000000  1\n1  35000000  1\n\n"
                                    "8333333\n1  900000000  1\n1  908000000  1\n");
    assert_string_equal(frame_times(read), "10000 15000 8000");
    assert_near(read->info.target_fps, 120, 0);
    assert_contains(read->notes.bytes, "does not overlap");
    assert_contains(read_text("8333333\n1 5000 1\n1 5000 1\n1 9000 1\n")->notes.bytes,
                    "left out: 1");
    assert_contains(refusal("16666666\n\n"), "SurfaceFlinger --list");
    assert_contains(refusal("16666666\n0\t0\t0\n"), "(BLAST)");
}

TEST(a_clock_is_rounded_before_it_is_subtracted) {
    assert_string_equal(
        frame_times(read_text("Frame, Time (ms)\n1,0\n2,1.0004\n3,2.0008\n4,3.0012\n")),
        "1000 1001 1000");
}

TEST(durations_under_a_fraps_header_are_refused) {
    assert_contains(refusal("frame,time_ms\n1,16.6\n2,16.6\n"), "line 3: '16.6'");
    assert_contains(refusal("Frames, Time (ms), Min, Max, Avg\n600, 10000, 55, 61, 60\n"),
                    "summary");
}

TEST(a_lone_column_is_milliseconds_unless_its_header_says_otherwise) {
    assert_string_equal(frame_times(read_text("16.5\n\n17\n")), "16500 17000");
    assert_string_equal(frame_times(read_text("Level 2\n\n# ms\n16.5\n")), "16500");
    assert_string_equal(frame_times(read_text("Frame Time (ms)\n16,5\n")), "16500");
    assert_string_equal(frame_times(read_text("frame_us\n16500\n")), "16500");
    assert_string_equal(frame_times(read_with("id,dt\n1,16\n", &(file_options){.column = "dt"})),
                        "16000");
    assert_contains(read_text("0.016\n0.017\n")->notes.bytes, "look like seconds");
    assert_contains(read_text("16000\n17000\n")->notes.bytes, "look like microseconds");
    assert_contains(read_text("1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n11\n12\n")->notes.bytes, "clock");
}

TEST(capframex_runs_are_sections) {
    const reading *read = read_text(
        "{\"Info\": {\"ProcessName\": \"re2.exe\"}, \"Runs\": ["
        "{\"CaptureData\": {\"MsBetweenPresents\": [1.0005, \"NaN\", 3], \"GpuActive\": [1, 2, -1],"
        " \"CpuActive\": [0, 0, 0]}}, {\"CaptureData\": {\"MsBetweenPresents\": [4]}}]}");
    assert_string_equal(spelled(&read->frames), "0@0+1001 1@1001+3000 2@4001+4000 \n"
                                                "track 'gpu': 1000 ? ?\n"
                                                "section 0:2 'run1'\nsection 2:3 'run2'");
    assert_string_equal(read->info.app, "re2.exe");
    assert_contains(refusal("{\"Runs\": [\n{\"Capt"), "line 2");
    assert_contains(refusal("{\"frames\": 3}"), "CapFrameX");
    assert_contains(refusal("{\"Runs\": [{\"CaptureData\": {\"MsBetweenPresents\": [1, -1]}}]}"),
                    "run 1: value 2");
}

TEST(mangohud_gives_the_cpus_temperature_and_clock_where_it_read_them) {
    const reading *read = read_text("fps,frametime,cpu_load,cpu_temp,cpu_mhz\n"
                                    "60,16.7,12,0,3600\n60,16.7,14,71,0\n");
    assert_string_equal(values_of(read, SERIES_TEMPERATURE, ""), "? 71");
    assert_string_equal(values_of(read, SERIES_CLOCK, ""), "3600 ?");
}

TEST(mangohud_without_its_clock_keeps_its_unit) {
    const reading *read = read_text("fps,frametime,cpu_load\n60,16667,12\n50,20000,14\n");
    assert_string_equal(read->info.format, "MangoHud");
    assert_string_equal(frame_times(read), "16667 20000");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(streams_are_never_mixed),
        cmocka_unit_test(presentmon_keeps_its_cpu_and_gpu_times),
        cmocka_unit_test(presentmon_without_a_frame_time_has_it_in_two_parts),
        cmocka_unit_test(frame_generation_gets_a_hint_and_the_display_column_is_steady),
        cmocka_unit_test(mangohud_says_when_its_rows_are_samples),
        cmocka_unit_test(unreal_has_the_columns_of_its_last_header),
        cmocka_unit_test(gfxinfo_joins_overlapping_dumps_and_keeps_windows_apart),
        cmocka_unit_test(gfxinfo_leaves_out_impossible_rows),
        cmocka_unit_test(gfxinfo_has_the_refresh_period_under_either_header),
        cmocka_unit_test(surfaceflinger_makes_no_frame_of_the_time_between_dumps),
        cmocka_unit_test(a_clock_is_rounded_before_it_is_subtracted),
        cmocka_unit_test(durations_under_a_fraps_header_are_refused),
        cmocka_unit_test(a_lone_column_is_milliseconds_unless_its_header_says_otherwise),
        cmocka_unit_test(capframex_runs_are_sections),
        cmocka_unit_test(mangohud_gives_the_cpus_temperature_and_clock_where_it_read_them),
        cmocka_unit_test(mangohud_without_its_clock_keeps_its_unit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
