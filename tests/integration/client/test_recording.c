/* What each call of the API puts on the wire. */
#include "game_rig.h"

#define VALUE(column, frame) fake_value(rig.daemon, column, frame)

TEST(timestamps_are_rounded_before_they_are_subtracted) {
    enum {
        FRAMES = 5000
    };
    game_rig rig = rig_open((fw_options){0});
    static uint64_t stamps[FRAMES + 1];
    uint64_t seed = 1;
    for (size_t i = 0; i <= FRAMES; i++) {
        stamps[i] = i ? stamps[i - 1] + random_below(&seed, 40000000) : 1700000000123456789U;
        fw_frame_at(rig.fw, stamps[i]);
    }
    rig_flush(&rig);
    assert_int_equal(fake_heard(rig.daemon)->frames, FRAMES);
    for (int i = 0; i < FRAMES; i++) {
        assert_int_equal(VALUE("frame_us", i),
                         (stamps[i + 1] + 500) / 1000 - (stamps[i] + 500) / 1000);
        assert_int_equal(VALUE("start_us", i), (stamps[i] + 500) / 1000 - (stamps[0] + 500) / 1000);
    }
    rig_close(&rig);
}

/* The monotonic clock is read on both sides of each call, so a busy machine only widens the range.
 */
static void check_own_clock(void) {
    enum {
        FRAMES = 20
    };
    uint64_t before_ns[FRAMES + 1], after_ns[FRAMES + 1];
    game_rig rig = rig_open((fw_options){0});
    for (int i = 0; i <= FRAMES; i++) {
        before_ns[i] = fw_now_ns();
        fw_frame(rig.fw);
        after_ns[i] = fw_now_ns();
        fw_flush(rig.fw, 0);
        spin_us(3000);
    }
    rig_flush(&rig);
    for (int i = 0; i < FRAMES; i++) {
        assert_true(VALUE("frame_us", i) >=
                    (double)(before_ns[i + 1] - after_ns[i]) * 0.999e-3 - 1);
        assert_true(VALUE("frame_us", i) <=
                    (double)(after_ns[i + 1] - before_ns[i]) * 1.001e-3 + 1);
    }
    rig_close(&rig);
}

TEST(even_the_first_frames_agree_with_the_monotonic_clock_on_either_source) {
    check_own_clock();
    setenv("FRAMEWATCH_CLOCK", "system", 1);
    check_own_clock();
    unsetenv("FRAMEWATCH_CLOCK");
}

static void check_phases(void) {
    game_rig rig = rig_open((fw_options){0});
    fw_id outer = fw_phase(rig.fw, "outer"), inner = fw_phase(rig.fw, "inner");
    assert_int_equal(fw_phase(rig.fw, "outer"), outer);
    fw_frame(rig.fw);
    spin_us(500);
    fw_begin(rig.fw, outer);
    for (int i = 0; i < 2; i++) {
        spin_us(1000);
        fw_begin(rig.fw, inner);
        spin_us(2000);
        fw_end(rig.fw, inner);
    }
    fw_frame(rig.fw);
    spin_us(700);
    fw_end(rig.fw, outer);
    fw_frame(rig.fw);
    fw_frame(rig.fw);
    rig_flush(&rig);
    assert_true(VALUE("outer", 0) >= 1995 && VALUE("inner", 0) >= 3995);
    assert_true(VALUE("outer", 0) + VALUE("inner", 0) <= VALUE("frame_us", 0) - 495);
    assert_true(VALUE("outer", 1) >= 695 && VALUE("outer", 1) <= VALUE("frame_us", 1));
    assert_true(VALUE("inner", 1) == 0 && VALUE("outer", 2) == 0);
    rig_close(&rig);
}

TEST(a_phase_gets_its_self_time_summed_and_is_split_at_the_frame) {
    check_phases();
    setenv("FRAMEWATCH_CLOCK", "system", 1);
    check_phases();
    unsetenv("FRAMEWATCH_CLOCK");
}

/* The parentheses make the plain calls that a binding makes. */
TEST(inline_and_plain_calls_mix_and_a_name_may_come_at_any_time) {
    game_rig rig = rig_open((fw_options){0});
    fw_frame(rig.fw);
    for (int frame = 0; frame < 14; frame++) {
        fw_id phase = fw_phase(rig.fw, formatted("phase%d", frame / 2));
        fw_id counter = fw_counter(rig.fw, formatted("counter%d", frame / 3));
        frame % 2 ? (fw_begin)(rig.fw, phase) : fw_begin(rig.fw, phase);
        spin_us(100);
        frame % 3 ? (fw_end)(rig.fw, phase) : fw_end(rig.fw, phase);
        frame % 2 ? (fw_set)(rig.fw, counter, frame) : fw_set(rig.fw, counter, frame);
        (fw_heap)(rig.fw, (uint64_t)frame, 0, 0);
        (fw_allocs)(rig.fw, 1);
        fw_allocs(rig.fw, 2);
        fw_frame(rig.fw);
    }
    rig_flush(&rig);
    for (int frame = 0; frame < 14; frame++) {
        double phase_us = VALUE(formatted("phase%d", frame / 2), frame);
        assert_true(phase_us >= 98 && phase_us <= VALUE("frame_us", frame));
        assert_true(frame < 2 || VALUE(formatted("phase%d", frame / 2 - 1), frame) == 0);
        assert_true(isnan(VALUE(formatted("phase%d", frame / 2 + 1), frame)));
        assert_true(VALUE(formatted("counter%d", frame / 3), frame) == frame);
        assert_true(VALUE("allocs", frame) == 3 && VALUE("heap_bytes", frame) == frame);
    }
    rig_close(&rig);
}

TEST(counters_and_the_heap_hold_while_allocations_and_pauses_restart) {
    game_rig rig = rig_play();
    fw_id draws = fw_counter(rig.fw, "draws");
    rig_frame(&rig, 1000);
    fw_set(rig.fw, draws, -2.5);
    fw_heap(rig.fw, 0, 200, 0);
    fw_allocs(rig.fw, 3);
    fw_allocs(rig.fw, 4);
    fw_gc(rig.fw, 1500000, 1);
    fw_gc(rig.fw, 500000, 1);
    fw_busy(rig.fw, 600000);
    rig_frame(&rig, 1000);
    rig_frame(&rig, 1000);
    fw_set(rig.fw, draws, INFINITY);
    fw_heap(rig.fw, UINT64_MAX - 1, 0, 0);
    fw_gc(rig.fw, FW_UNKNOWN_NS, 1);
    fw_gc(rig.fw, FW_UNKNOWN_NS, 2);
    rig_frame(&rig, 1000);
    rig_flush(&rig);
    static const struct {
        const char *column;
        double values[4];
    } expected[] = {
        {"draws", {NAN, -2.5, -2.5, NAN}},
        {"heap_bytes", {NAN, 0, 0, NAN}},
        {"heap_total_bytes", {NAN, 200, 200, NAN}},
        {"heap_limit_bytes", {NAN, NAN, NAN, NAN}},
        {"allocs", {NAN, 7, 0, 0}},
        {"gc_us", {NAN, 2000, 0, NAN}},
        {"gc_count", {NAN, 2, 0, 3}},
        {"busy_us", {NAN, 600, NAN, NAN}},
    };
    for (size_t i = 0; i < sizeof expected / sizeof *expected; i++) {
        for (int frame = 0; frame < 4; frame++) {
            double value = VALUE(expected[i].column, frame), wanted = expected[i].values[frame];
            if (value != wanted && !(isnan(value) && isnan(wanted))) {
                fail_test("%s is %g in frame %d", expected[i].column, value, frame);
            }
        }
    }
    rig_close(&rig);
}

TEST(busy_time_ends_where_the_game_says_and_the_hud_is_left_out) {
    game_rig rig = rig_open((fw_options){0});
    fw_id draw = fw_phase(rig.fw, "draw");
    fw_frame(rig.fw);
    fw_begin(rig.fw, draw);
    spin_us(1000);
    fw_hud_begin(rig.fw);
    spin_us(5000);
    fw_hud_end(rig.fw);
    fw_end(rig.fw, draw);
    fw_busy_end(rig.fw);
    spin_us(2000);
    fw_frame(rig.fw);
    fw_frame(rig.fw);
    rig_flush(&rig);
    assert_true(VALUE("draw", 0) >= 995 && VALUE("draw", 0) <= VALUE("busy_us", 0) + 1);
    assert_true(VALUE("busy_us", 0) <= VALUE("frame_us", 0) - 1995);
    assert_true(VALUE("frame_us", 0) <= VALUE("start_us", 1) - 4990);
    rig_close(&rig);
}

TEST(a_track_may_come_eight_frames_late_and_no_later) {
    game_rig rig = rig_play();
    fw_id gpu = fw_track(rig.fw, "gpu"), jobs = fw_track(rig.fw, "jobs");
    for (uint64_t frame = 0; frame < 100; frame++) {
        assert_int_equal(fw_frame_number(rig.fw), frame);
        if (frame >= 8) {
            fw_track_add_to(rig.fw, gpu, frame - 8, (frame - 8) * 1000);
        }
        if (frame % 2 == 0) {
            fw_track_add(rig.fw, jobs, 2000);
            fw_track_add(rig.fw, jobs, 3000);
        }
        if (frame == 50) {
            fw_track_add_to(rig.fw, gpu, frame - 9, 1000000);
            fw_track_add_to(rig.fw, gpu, frame + 1, 1000000);
            WAIT_UNTIL(fake_heard(rig.daemon)->frames >= 42);
        }
        rig_frame(&rig, 1000);
    }
    rig_flush(&rig);
    for (int frame = 0; frame < 100; frame++) {
        assert_true(frame < 92 ? VALUE("gpu", frame) == frame : isnan(VALUE("gpu", frame)));
        assert_true(VALUE("jobs", frame) == (frame % 2 ? 0 : 5));
    }
    assert_int_equal(stats_of(rig.fw).track_times_dropped, 2);
    assert_int_equal(log_count("\"gpu\" lost a time"), 1);
    rig_close(&rig);
}

TEST(markers_keep_their_frames_even_the_unfinished_last_one) {
    game_rig rig = rig_play();
    fw_marker(rig.fw, "a");
    fw_marker(rig.fw, "b");
    rig_frame(&rig, 1000);
    rig_frame(&rig, 1000);
    fw_marker(rig.fw, "c");
    rig_flush(&rig);
    rig_frame(&rig, 1000);
    fw_marker(rig.fw, "quit");
    fw_close(rig.fw);
    assert_string_equal(fake_heard(rig.daemon)->markers, "0:a 0:b 2:c 3:quit ");
    assert_true(fake_heard(rig.daemon)->bye);
    fake_free(rig.daemon);
}

TEST(a_marker_and_a_new_section_in_every_frame_all_arrive) {
    game_rig rig = rig_play();
    for (int i = 0; i < 2000; i++) {
        fw_marker(rig.fw, "m");
        fw_section(rig.fw, i % 2 ? "odd" : "even");
        rig_frame(&rig, 1000);
    }
    rig_flush(&rig);
    for (int i = 0; i < 2000; i++) {
        assert_contains(fake_heard(rig.daemon)->markers, formatted("%d:m ", i));
        assert_string_equal(fake_section(rig.daemon, i), i % 2 ? "odd" : "even");
    }
    rig_close(&rig);
}

TEST(a_frame_stays_in_a_loading_section_that_touched_it) {
    game_rig rig = rig_play();
    rig_frame(&rig, 1000);
    fw_section(rig.fw, "menu");
    rig_frame(&rig, 1000);
    rig_flush(&rig);
    rig_frame(&rig, 1000);
    fw_section_loading(rig.fw, "map");
    fw_section(rig.fw, "play");
    rig_flush(&rig);
    assert_true(fake_heard(rig.daemon)->loading);
    rig_frame(&rig, 5000000);
    rig_frame(&rig, 1000);
    fw_section_end(rig.fw);
    rig_frame(&rig, 1000);
    fw_section(rig.fw, "brief");
    fw_section_end(rig.fw);
    rig_frame(&rig, 1000);
    rig_frame(&rig, 1000);
    rig_flush(&rig);
    assert_false(fake_heard(rig.daemon)->loading);
    const char *expected[] = {"", "menu", "menu", "*map", "play", "", "brief", ""};
    for (int frame = 0; frame < 8; frame++) {
        assert_string_equal(fake_section(rig.daemon, frame), expected[frame]);
    }
    rig_close(&rig);
}

TEST(the_description_is_sent_again_only_when_it_changes_or_is_asked_for) {
    setenv("FRAMEWATCH_TAGS", "scene=12, device=a=b,,oops", 1);
    game_rig rig = rig_open(
        (fw_options){.app = "rush", .build = "1.4", .target_fps = 30, .window_frames = 50});
    unsetenv("FRAMEWATCH_TAGS");
    rig_flush(&rig);
    assert_string_equal(fake_heard(rig.daemon)->meta,
                        "app=rush build=1.4 fps=30 window=50 tag:scene=12 tag:device=a=b ");
    assert_int_equal(log_count("\"oops\" in FRAMEWATCH_TAGS"), 1);
    fw_tag(rig.fw, "scene", "12");
    rig_flush(&rig);
    assert_int_equal(fake_heard(rig.daemon)->metas, 1);

    fw_tag(rig.fw, "scene", NULL);
    fw_target_fps(rig.fw, 120);
    fw_set_role(rig.fw, fw_phase(rig.fw, "think"), FW_ROLE_LOGIC);
    fw_set_role(rig.fw, fw_counter(rig.fw, "npcs"), FW_ROLE_ENTITIES);
    rig_flush(&rig);
    assert_contains(
        fake_heard(rig.daemon)->meta,
        "fps=120 window=50 tag:scene= tag:device=a=b role:think=logic role:npcs=entities ");
    int metas = fake_heard(rig.daemon)->metas;
    fake_forget_session(rig.daemon);
    rig_flush(&rig);
    assert_int_equal(fake_heard(rig.daemon)->metas, metas + 1);
    rig_close(&rig);
}

TEST(the_widest_frames_with_the_longest_texts_fit_the_protocol) {
    game_rig rig = rig_open_alone((fw_options){.buffer_bytes = 4 << 20});
    const char *text = formatted("%0127d", 0);
    for (int i = 0; i < WIRE_MAX_PHASES; i++) {
        const char *name = formatted("%063d", i);
        fw_set_role(rig.fw, fw_phase(rig.fw, name), FW_ROLE_PHYSICS);
        fw_set_role(rig.fw, fw_track(rig.fw, name), FW_ROLE_PHYSICS);
        fw_set_role(rig.fw, fw_counter(rig.fw, name), FW_ROLE_DRAW_CALLS);
        fw_set(rig.fw, fw_counter(rig.fw, name), 0.1);
        fw_tag(rig.fw, name, text);
    }
    for (int i = 0; i <= 500; i++) {
        fw_section(rig.fw, formatted("%063d", i));
        for (int marker = 0; marker < 3; marker++) {
            fw_marker(rig.fw, text);
        }
        rig_frame(&rig, 1000);
    }
    fake_start(rig.daemon);
    rig_flush(&rig);
    assert_int_equal(fake_heard(rig.daemon)->frames, 500);
    rig_close(&rig);
}

TEST(the_hud_says_when_it_has_no_daemon_and_when_it_is_stale) {
    game_rig rig = rig_open_alone((fw_options){.close_timeout_ms = 50});
    char text[FW_HUD_TEXT_BYTES];
    fw_hud_summary hud;
    assert_false(fw_hud(rig.fw, &hud));
    fw_hud_text(rig.fw, text, sizeof text);
    assert_contains(text, "no daemon");

    fake_start(rig.daemon);
    rig_flush(&rig);
    assert_false(fw_hud(rig.fw, &hud));
    assert_int_equal(hud.state, FW_HUD_WAITING);
    rig_frame(&rig, 1000);
    rig_frame(&rig, 1000);
    rig_flush(&rig);
    assert_true(fw_hud(rig.fw, &hud) && hud.p99_ms == 48 && hud.heap_bytes == 41300000);
    fw_hud_text(rig.fw, text, sizeof text);
    assert_string_equal(text,
                        "FPS 60  avg 16.7ms\nP50 16.6  P95 17.1  P99 48.0  max 61.2\nheap 41.3 MB");
    assert_int_equal(fw_hud_text(rig.fw, text, 4), 3);

    fw_hud_show(rig.fw, false);
    assert_true(!fw_hud_shown(rig.fw) && fw_hud_text(rig.fw, text, sizeof text) == 0 && !text[0]);
    fw_hud_show(rig.fw, true);
    fake_set_mood(rig.daemon, FAKE_FROZEN);
    WAIT_UNTIL(!fw_hud(rig.fw, &hud));
    fw_hud_text(rig.fw, text, sizeof text);
    assert_contains(text, "(stale)");
    rig_close(&rig);
}

TEST(a_hang_is_reported_with_its_phase_and_the_frames_before_it) {
    game_rig rig = rig_open_alone((fw_options){0});
    fake_set_interval(rig.daemon, WIRE_MAX_INTERVAL_MS);
    fake_start(rig.daemon);
    fw_id physics = fw_phase(rig.fw, "physics");
    fw_track(rig.fw, "gpu");
    fw_frame(rig.fw);
    fw_frame(rig.fw);
    fw_begin(rig.fw, physics);
    WAIT_UNTIL(fake_heard(rig.daemon)->open_us >= 2000000);
    assert_string_equal(fake_heard(rig.daemon)->open_phase, "physics");
    assert_int_equal(fake_heard(rig.daemon)->frames, 1);
    fw_end(rig.fw, physics);
    fw_frame(rig.fw);
    rig_flush(&rig);
    assert_true(VALUE("frame_us", 1) >= 2000000);
    rig_close(&rig);
}

TEST(a_pause_makes_no_frame_and_loses_none) {
    game_rig rig = rig_play();
    rig_frame(&rig, 1000);
    fw_resume(rig.fw);
    rig_frame(&rig, 2000);
    fw_allocs(rig.fw, 99);
    fw_pause(rig.fw);
    WAIT_UNTIL(fake_heard(rig.daemon)->paused);
    rig_frame(&rig, 30000000);
    fw_resume(rig.fw);
    WAIT_UNTIL(!fake_heard(rig.daemon)->paused);
    rig_frame(&rig, 30000000);
    rig_frame(&rig, 3000);
    rig_flush(&rig);
    assert_true(fake_heard(rig.daemon)->frames == 3 && fake_heard(rig.daemon)->dropped == 0);
    assert_true(VALUE("frame_us", 1) == 2000 && VALUE("frame_us", 2) == 3000);
    assert_true(VALUE("start_us", 2) == 60003000 && VALUE("allocs", 2) == 0);
    rig_close(&rig);
}

TEST(a_jump_of_the_clock_costs_one_counted_frame_and_a_stall_is_kept) {
    game_rig rig = rig_play();
    rig_frame(&rig, 60000000);
    rig.clock_ns -= 5000000;
    rig_frame(&rig, 0);
    rig_frame(&rig, 1000);
    fw_marker(rig.fw, "lost");
    rig_frame(&rig, 3600000000);
    rig_frame(&rig, 2000);
    rig_flush(&rig);
    assert_true(VALUE("frame_us", 0) == 60000000 && isnan(VALUE("frame_us", 1)));
    assert_true(VALUE("frame_us", 2) == 1000 && isnan(VALUE("frame_us", 3)));
    assert_true(VALUE("frame_us", 4) == 2000 && VALUE("start_us", 4) == 60001000);
    assert_int_equal(fake_heard(rig.daemon)->dropped, 2);
    assert_true(stats_of(rig.fw).dropped == 2 && stats_of(rig.fw).markers_dropped == 1);
    assert_true(log_count("the clock jumped") > 0);
    rig_close(&rig);
}

TEST(a_frame_between_two_clocks_is_timed_on_the_real_one) {
    game_rig rig = rig_open((fw_options){0});
    fw_frame(rig.fw);
    spin_us(1000);
    fw_frame_at(rig.fw, UINT64_C(1) << 62);
    fw_frame_at(rig.fw, (UINT64_C(1) << 62) + 7000);
    spin_us(1000);
    fw_frame(rig.fw);
    rig_flush(&rig);
    assert_true(VALUE("frame_us", 0) >= 995 && VALUE("frame_us", 1) == 7 &&
                VALUE("frame_us", 2) >= 995);
    rig_close(&rig);
}

TEST(marking_counts_for_every_frame_that_it_touches) {
    game_rig rig = rig_play();
    static const char *const CALLS[] = {"", "0", "1", "", "0", "", "10", "00"};
    static const double MARKED[] = {NAN, 0, 1, 1, 1, 0, 1, 0};
    for (int frame = 0; frame < 8; frame++) {
        for (const char *call = CALLS[frame]; *call; call++) {
            fw_gc_marking(rig.fw, *call == '1');
        }
        rig_frame(&rig, 1000);
    }
    rig_flush(&rig);
    assert_true(isnan(fake_value(rig.daemon, "gc_marking", 0)));
    for (int frame = 1; frame < 8; frame++) {
        assert_near(fake_value(rig.daemon, "gc_marking", frame), MARKED[frame], 0);
    }
    rig_close(&rig);
}

TEST(only_a_track_can_be_in_the_background) {
    game_rig rig = rig_play();
    fw_id audio = fw_background_track(rig.fw, "audio");
    assert_int_equal(fw_track(rig.fw, "audio"), audio);
    fw_track_add(rig.fw, audio, 5000);
    fw_set_role(rig.fw, fw_phase(rig.fw, "update"), FW_ROLE_BACKGROUND);
    rig_frame(&rig, 1000);
    rig_flush(&rig);
    assert_near(fake_value(rig.daemon, "audio", 0), 5, 0);
    assert_contains(fake_heard(rig.daemon)->meta, "role:audio=background ");
    assert_int_equal(log_count("\"update\" cannot take that role"), 1);
    assert_string_equal(fw_version(), FRAMEWATCH_VERSION);
    rig_close(&rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(marking_counts_for_every_frame_that_it_touches),
        cmocka_unit_test(only_a_track_can_be_in_the_background),
        cmocka_unit_test(timestamps_are_rounded_before_they_are_subtracted),
        cmocka_unit_test(even_the_first_frames_agree_with_the_monotonic_clock_on_either_source),
        cmocka_unit_test(a_phase_gets_its_self_time_summed_and_is_split_at_the_frame),
        cmocka_unit_test(inline_and_plain_calls_mix_and_a_name_may_come_at_any_time),
        cmocka_unit_test(counters_and_the_heap_hold_while_allocations_and_pauses_restart),
        cmocka_unit_test(busy_time_ends_where_the_game_says_and_the_hud_is_left_out),
        cmocka_unit_test(a_track_may_come_eight_frames_late_and_no_later),
        cmocka_unit_test(markers_keep_their_frames_even_the_unfinished_last_one),
        cmocka_unit_test(a_marker_and_a_new_section_in_every_frame_all_arrive),
        cmocka_unit_test(a_frame_stays_in_a_loading_section_that_touched_it),
        cmocka_unit_test(the_description_is_sent_again_only_when_it_changes_or_is_asked_for),
        cmocka_unit_test(the_widest_frames_with_the_longest_texts_fit_the_protocol),
        cmocka_unit_test(the_hud_says_when_it_has_no_daemon_and_when_it_is_stale),
        cmocka_unit_test(a_hang_is_reported_with_its_phase_and_the_frames_before_it),
        cmocka_unit_test(a_pause_makes_no_frame_and_loses_none),
        cmocka_unit_test(a_jump_of_the_clock_costs_one_counted_frame_and_a_stall_is_kept),
        cmocka_unit_test(a_frame_between_two_clocks_is_timed_on_the_real_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
