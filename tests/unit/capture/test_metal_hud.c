/* Apple's Metal HUD log, as Xcode, standard error and the system's log give it. */
#include "reading.h"

#include "alloc.h"

#define HUD "2024-03-09 10:05:00.100 My Game[700:1] metal-HUD: "

TEST(frames_are_found_amid_other_output) {
    const reading *read = read_text(
        "{ starting }\nframe_ms\n" HUD "1,0,410.5,0.00,0.00,16.67,5.00\n"
        "[libMTLHud] Metric already exist\n" HUD "enabled\n" HUD "3,17.14,145.19,33.33,4.10\n");
    assert_string_equal(spelled(&read->frames), "0@0+16670 1@16670+33330 \ntrack 'gpu': 5000 4100");
    assert_string_equal(read->info.app, "My Game");
    assert_int_equal(read->info.pid, 700);
    assert_string_equal(read->notes.bytes, "");
    assert_string_equal(frame_times(read_text("metal-HUD: 1,0,4,16,5\n")), "16000");
    assert_string_equal(frame_times(read_text("metal-HUD: 1;0;4,5;16,5;5;;\n")), "16500");
}

TEST(a_repeated_line_or_frame_counts_once) {
    static const char *const LOGS[] = {
        HUD "1,0,4,8,1,9,2\n" HUD "1,0,4,8,1,9,2\n" HUD "3,0,4,7,1\n",
        HUD "1,0,4,8,1,8,3\n" HUD "2,0,4,9,2,9,3\n" HUD "3,0,4,7,1,7,3\n",
        HUD "1,0,4,8,1,8,1,9,2,9,2,7,1,7,1\n",
    };
    for (size_t i = 0; i < COUNT_OF(LOGS); i++) {
        assert_string_equal(frame_times(read_text(LOGS[i])), "8000 9000 7000");
    }
    assert_string_equal(frame_times(read_text(HUD "1,0,4,8,0,8,0\n")), "8000 8000");
}

TEST(frames_that_the_log_lacks_are_dropped) {
    const reading *read =
        read_text(HUD "1,0,4,8,1,8,2\n" HUD "3,0,4,8,1,9,1\n" HUD "9,0,4,8,1,9,1\n");
    assert_int_equal(read->info.dropped, 4);
    read = read_text(HUD "1,0,4,8.00,1.00,9.00,1.<…>\n" HUD "4,0,4,7.00,1.00,6.0");
    assert_string_equal(frame_times(read), "8000 7000");
    assert_int_equal(read->info.dropped, 2);
    assert_contains(read->notes.bytes, "cut off lack their last frames: 2");
    /* The counter may be that of a line's last frame. */
    read = read_text(HUD "1,0,4,8,1\n" HUD "4,0,4,8,1,9,1,7,1\n" HUD "5,0,4,8,1\n");
    assert_int_equal(read->info.dropped, 0);
}

TEST(processes_are_never_mixed) {
    const char *text = HUD "1,0,4,8,1\n2024-03-09 10:05:00.2 steam[9:1] metal-HUD: 50,0,4,30,1\n";
    assert_contains(refusal(text), "--stream 9  1 row from line 2  steam");
    assert_string_equal(frame_times(read_with(text, &(file_options){.stream = "700"})), "8000");
    assert_contains(read_text(HUD "9,0,4,8,1\n" HUD "1,0,4,8,1\n")->notes.bytes, "falls at line 2");
}

TEST(a_log_without_times_says_how_to_get_them) {
    assert_contains(refusal(HUD "60,6.80,188.61<private>\n"), "hides them as <private>");
    assert_contains(refusal(HUD "1,0,4,8,x,9,1\n"), "line 1: 'x' is not a time");
}

TEST(a_marker_that_quotes_the_hud_stays_a_marker) {
    const reading *read = read_text("frame,frame_ms,marker\n0,5,\"metal-HUD: 1,0,4,8,1\"\n");
    assert_string_equal(frame_times(read), "5000");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_are_found_amid_other_output),
        cmocka_unit_test(a_repeated_line_or_frame_counts_once),
        cmocka_unit_test(frames_that_the_log_lacks_are_dropped),
        cmocka_unit_test(processes_are_never_mixed),
        cmocka_unit_test(a_log_without_times_says_how_to_get_them),
        cmocka_unit_test(a_marker_that_quotes_the_hud_stays_a_marker),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
