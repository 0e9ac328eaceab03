/* Whatever the daemon does, each frame is stored once or counted as dropped. */
#include "game_rig.h"

static uint64_t duration_of(int64_t frame) {
    return 1000 + (uint64_t)frame * 7 % 9000;
}

static void play(game_rig *rig, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        rig_frame(rig, duration_of((int64_t)fw_frame_number(rig->fw)));
    }
}

static void assert_stored(game_rig *rig, int64_t from, int64_t to) {
    uint64_t start_us = 0;
    for (int64_t frame = 0; frame < to; start_us += duration_of(frame++)) {
        if (frame >= from) {
            assert_near(fake_value(rig->daemon, "frame_us", frame), duration_of(frame), 0);
            assert_near(fake_value(rig->daemon, "start_us", frame), start_us, 0);
        }
    }
}

TEST(a_full_ring_leaves_a_gap_of_known_size_and_place) {
    game_rig rig = rig_open_alone((fw_options){0});
    for (int i = 0; i < 4; i++) {
        fw_phase(rig.fw, formatted("phase%d", i));
    }
    fw_counter(rig.fw, "draw_calls");
    fw_frame_at(rig.fw, 0);
    play(&rig, 15000);
    fw_section(rig.fw, "late");
    fw_marker(rig.fw, "lost");
    play(&rig, 5000);
    int64_t kept = 20000 - (int64_t)stats_of(rig.fw).dropped;
    assert_in_range(kept, 2 * 60 * 60, 15000);
    assert_false(fw_flush(rig.fw, 10));

    fake_start(rig.daemon);
    rig_flush(&rig);
    assert_true(fake_heard(rig.daemon)->next == 20000 && fake_heard(rig.daemon)->frames == kept);
    play(&rig, 100);
    rig_flush(&rig);
    assert_stored(&rig, 0, kept);
    assert_stored(&rig, 20000, 20100);
    assert_int_equal(fake_heard(rig.daemon)->dropped, 20000 - kept);
    assert_string_equal(fake_section(rig.daemon, 20000), "late");
    assert_int_equal(stats_of(rig.fw).acknowledged, kept + 100);
    assert_int_equal(stats_of(rig.fw).markers_dropped, 1);
    assert_int_equal(log_count("the buffer is full"), 1);
    rig_close(&rig);
}

TEST(a_small_ring_under_random_load_accounts_for_every_frame_and_track) {
    game_rig rig = rig_open((fw_options){.buffer_bytes = 1});
    fw_id gpu = fw_track(rig.fw, "gpu");
    fw_frame_at(rig.fw, 0);
    uint64_t seed = 3;
    for (uint64_t frame = 0; frame < 40000; frame++) {
        fw_track_add(rig.fw, gpu, frame * 1000);
        if (random_below(&seed, 50) == 0) {
            fw_marker(rig.fw, "m");
        }
        play(&rig, 1);
        if (random_below(&seed, 600) == 0) {
            fw_flush(rig.fw, (uint32_t)random_below(&seed, 20));
        }
    }
    rig_flush(&rig);
    fw_client_stats stats = stats_of(rig.fw);
    assert_true(stats.acknowledged > 0 && stats.acknowledged + stats.dropped == 40000);
    assert_int_equal(fake_heard(rig.daemon)->frames, stats.acknowledged);
    assert_int_equal(fake_heard(rig.daemon)->dropped, stats.dropped);
    for (int64_t frame = 0; frame < 40000; frame++) {
        double frame_us = fake_value(rig.daemon, "frame_us", frame);
        assert_true(isnan(frame_us) || (frame_us == (double)duration_of(frame) &&
                                        fake_value(rig.daemon, "gpu", frame) == (double)frame));
    }
    rig_close(&rig);
}

static void check_recovery_from(fake_mood mood, const char *message) {
    game_rig rig = rig_open_alone((fw_options){0});
    fake_set_mood(rig.daemon, mood);
    fake_start(rig.daemon);
    fw_frame_at(rig.fw, 0);
    play(&rig, 3000);
    assert_false(fw_flush(rig.fw, 10));
    WAIT_UNTIL(mood == FAKE_FROZEN ? fake_heard(rig.daemon)->batches > 0 : log_count(message) > 0);
    fake_set_mood(rig.daemon, FAKE_SERVES);
    play(&rig, 3000);
    rig_flush(&rig);
    assert_stored(&rig, 0, 6000);
    assert_true(log_count(message) > 0);
    assert_int_equal(stats_of(rig.fw).dropped, 0);
    rig_close(&rig);
}

TEST(frames_outlast_a_frozen_daemon) {
    check_recovery_from(FAKE_FROZEN, "does not reply");
}

TEST(frames_outlast_a_full_disk) {
    check_recovery_from(FAKE_FULL, "the disk is full");
}

TEST(frames_outlast_nonsense) {
    check_recovery_from(FAKE_NONSENSE, "cannot read the reply");
}

TEST(frames_outlast_a_daemon_that_hangs_up_in_the_handshake) {
    check_recovery_from(FAKE_HANGS_UP, "no daemon answers");
}

TEST(frames_outlast_a_daemon_that_hangs_up_on_every_batch) {
    check_recovery_from(FAKE_RUDE, "hangs up without a reply");
}

TEST(frames_reach_a_slow_daemon_and_one_whose_replies_are_lost) {
    for (int slow = 0; slow < 2; slow++) {
        game_rig rig = rig_play();
        fake_set_mood(rig.daemon, slow ? FAKE_SLOW : FAKE_FORGETFUL);
        play(&rig, 5000);
        rig_flush(&rig);
        assert_stored(&rig, 0, 5000);
        assert_int_equal(stats_of(rig.fw).acknowledged, 5000);
        rig_close(&rig);
    }
}

TEST(refused_frames_are_dropped_counted_and_explained_once) {
    game_rig rig = rig_play();
    fake_set_mood(rig.daemon, FAKE_REFUSES);
    for (int round = 1; round <= 3; round++) {
        play(&rig, 10);
        assert_false(fw_flush(rig.fw, PATIENT_MS));
    }
    WAIT_UNTIL(stats_of(rig.fw).dropped == 30);
    assert_int_equal(log_count("dropped: wrong ?[2Jtoken"), 1);
    fake_set_mood(rig.daemon, FAKE_SERVES);
    WAIT_UNTIL(fake_heard(rig.daemon)->dropped == 30);
    play(&rig, 10);
    rig_flush(&rig);
    assert_stored(&rig, 30, 40);
    rig_close(&rig);
}

/* A request in flight may be held twice by nng. That fw_close returns at all is the other check. */
TEST(no_daemon_makes_the_client_grow_or_holds_up_fw_close) {
    const fake_mood moods[] = {FAKE_FROZEN, FAKE_SLOW, FAKE_NONSENSE};
    for (size_t i = 0; i < sizeof moods / sizeof *moods; i++) {
        game_rig rig = rig_open((fw_options){.close_timeout_ms = 200});
        play(&rig, 2);
        rig_flush(&rig);
        fake_set_mood(rig.daemon, moods[i]);
        size_t before = fake_process_heap_bytes(rig.daemon);
        for (int round = 0; round < 10; round++) {
            play(&rig, 100000);
            fw_flush(rig.fw, 30);
        }
        assert_true(fake_process_heap_bytes(rig.daemon) < before + 2 * WIRE_MAX_BATCH_BYTES);
        rig_close(&rig);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_full_ring_leaves_a_gap_of_known_size_and_place),
        cmocka_unit_test(a_small_ring_under_random_load_accounts_for_every_frame_and_track),
        cmocka_unit_test(frames_outlast_a_frozen_daemon),
        cmocka_unit_test(frames_outlast_a_full_disk),
        cmocka_unit_test(frames_outlast_nonsense),
        cmocka_unit_test(frames_outlast_a_daemon_that_hangs_up_in_the_handshake),
        cmocka_unit_test(frames_outlast_a_daemon_that_hangs_up_on_every_batch),
        cmocka_unit_test(frames_reach_a_slow_daemon_and_one_whose_replies_are_lost),
        cmocka_unit_test(refused_frames_are_dropped_counted_and_explained_once),
        cmocka_unit_test(no_daemon_makes_the_client_grow_or_holds_up_fw_close),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
