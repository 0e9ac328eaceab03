/* When the sender sends, and what it does with each reply, on a simulated clock. */
#include "check.h"
#include "simulation.h"

static void expect_last(uint64_t at_ms, int64_t first, size_t frames) {
    assert_int_equal(last_request().at_ms, at_ms);
    assert_int_equal(last_request().first, first);
    assert_int_equal(last_request().frames, frames);
}

static fw_client_stats stats(void) {
    return fwi_read_stats(&sim.control);
}

static fw_hud_state hud_state(void) {
    hud_page page;
    fwi_hud_read(&sim.control.hud, &page);
    return (fw_hud_state)page.summary.state;
}

TEST(batches_follow_the_daemons_interval_but_never_spin) {
    play_ms(500);
    assert_int_equal(sim.request_count, 3);
    expect_last(500, 25, 25);
    sim.reply.interval_ms = 1000;
    play_ms(1250);
    expect_last(1750, 75, 100);
    sim.reply.interval_ms = 1;
    play_ms(1019);
    expect_last(2770, 276, 1);
}

TEST(the_description_goes_first_and_again_when_it_changes) {
    assert_true(last_request().meta);
    play_ms(250);
    assert_false(last_request().meta);
    fwi_set_tag(sim.region, "map", "docks");
    play_ms(250);
    assert_true(last_request().meta);
    play_ms(250);
    assert_false(last_request().meta);
}

TEST(a_backlog_drains_without_waiting_for_the_interval) {
    for (int frame = 0; frame < 3; frame++) {
        for (int i = 0; i < 200; i++) {
            fw_marker(sim.region, "spawn");
        }
        play_ms(FRAME_MS);
    }
    idle_ms(230);
    assert_true(sim.requests[1].urgent && sim.requests[2].urgent && !sim.requests[3].urgent);
    expect_last(252, 2, 1);
    assert_int_equal(stats().acknowledged, 3);
}

TEST(after_retry_the_frames_stay_and_even_a_flush_waits) {
    sim.reply = (wire_reply){.status = WIRE_RETRY, .reason = "disk full", .next = -1};
    play_ms(250);
    assert_contains(sim.log, "wait in the buffer: disk full");
    sim.reply.status = WIRE_OK;
    fwi_ask_flush(&sim.control);
    play_ms(250);
    expect_last(500, 0, 50);
    assert_true(stats().acknowledged == 50 && stats().dropped == 0);
}

TEST(an_ok_that_falls_short_of_the_batch_acknowledges_nothing) {
    sim.reply.next = 24;
    play_ms(500);
    expect_last(500, 0, 50);
    assert_int_equal(stats().acknowledged, 0);
}

TEST(refused_frames_are_dropped_and_counted_and_fail_a_flush) {
    sim.reply = (wire_reply){.status = WIRE_REFUSED, .reason = "wrong token", .next = -1};
    fw_marker(sim.region, "lost");
    play_ms(100);
    uint64_t ticket = fwi_ask_flush(&sim.control);
    play_ms(2);
    assert_true(sim.control.flushes_refused == ticket && sim.control.flushes_done < ticket);
    assert_true(stats().dropped == 10 && stats().markers_dropped == 1);
    assert_contains(stats().last_error, "wrong token");
    play_ms(250);
    expect_last(352, 10, 25);
    assert_int_equal(last_request().dropped, 10);
}

TEST(need_meta_brings_the_description_at_once_but_only_once) {
    sim.reply = (wire_reply){.status = WIRE_RETRY, .need_meta = true, .next = -1};
    play_ms(400);
    assert_true(sim.request_count == 3 && !sim.requests[1].meta && last_request().meta);
    expect_last(251, 0, 25);
}

TEST(a_hang_and_its_end_do_not_wait_for_the_interval) {
    sim.reply.interval_ms = 5000;
    play_ms(250);
    idle_ms(1900);
    assert_int_equal(last_request().at_ms, 250);
    idle_ms(350);
    expect_last(2251, 25, 0);
    assert_int_equal(last_request().open_us, 2001000);
    play_ms(251);
    assert_true(last_request().at_ms == 2752 && last_request().open_us < 10000);
}

TEST(a_pause_is_told_at_once_and_is_no_hang) {
    play_ms(100);
    fwi_set_paused(&sim.control, true, simulated_ns());
    idle_ms(1);
    expect_last(102, 0, 10);
    idle_ms(3100);
    assert_true(last_request().paused && last_request().open_us == 0);
    fwi_set_paused(&sim.control, false, simulated_ns());
    idle_ms(1);
    expect_last(3203, 10, 0);
    assert_true(!last_request().paused && last_request().open_us == 1000);
}

TEST(a_flush_is_done_only_when_the_frames_before_it_are_acknowledged) {
    sim.outcome = LINK_WAITING;
    play_ms(300);
    uint64_t ticket = fwi_ask_flush(&sim.control);
    sim.outcome = LINK_REPLIED;
    play_ms(1);
    assert_true(sim.control.flushes_done < ticket && last_request().urgent);
    expect_last(302, 25, 5);
    play_ms(1);
    assert_true(sim.control.flushes_done == ticket && stats().acknowledged == 30);
}

TEST(a_close_says_bye_with_the_last_frames_and_markers) {
    play_ms(100);
    fw_marker(sim.region, "quit");
    fwi_ask_close(&sim.control, simulated_ns() + 2 * NS_PER_S);
    idle_ms(1);
    expect_last(102, 0, 10);
    assert_true(last_request().bye && last_request().markers == 1 && !sim.finished);
    idle_ms(1);
    assert_true(sim.finished && stats().acknowledged == 10);
}

TEST(a_close_with_no_reply_gives_up_before_its_deadline) {
    sim.outcome = LINK_WAITING;
    play_ms(100);
    fwi_ask_close(&sim.control, simulated_ns() + 2 * NS_PER_S);
    idle_ms(1899);
    assert_false(sim.finished);
    idle_ms(1);
    assert_true(sim.finished);
    assert_contains(sim.log, "closed with 10 frames");
}

TEST(a_short_outage_is_not_logged_and_its_lost_request_is_sent_again) {
    play_ms(249);
    sim.connected = false;
    play_ms(500);
    assert_false(stats().connected);
    sim.connected = true;
    play_ms(2);
    expect_last(751, 0, 75);
    assert_true(stats().connected && stats().acknowledged == 75);
    assert_null(strstr(sim.log, "outage"));
}

TEST(a_long_outage_is_logged_and_makes_the_hud_stale_until_it_ends) {
    sim.reply.hud.frames = 25;
    play_ms(250);
    assert_int_equal(hud_state(), FW_HUD_LIVE);
    sim.connected = false;
    play_ms(3000);
    assert_int_equal(hud_state(), FW_HUD_STALE);
    sim.connected = true;
    play_ms(2);
    expect_last(3252, 25, 300);
    assert_int_equal(hud_state(), FW_HUD_LIVE);
    assert_contains(sim.log, "outage\nstreaming to simulated as session 7\n");
}

#define SIMULATED(test) cmocka_unit_test_setup_teardown(test, start_simulation, stop_simulation)

int main(void) {
    const struct CMUnitTest tests[] = {
        SIMULATED(batches_follow_the_daemons_interval_but_never_spin),
        SIMULATED(the_description_goes_first_and_again_when_it_changes),
        SIMULATED(a_backlog_drains_without_waiting_for_the_interval),
        SIMULATED(after_retry_the_frames_stay_and_even_a_flush_waits),
        SIMULATED(an_ok_that_falls_short_of_the_batch_acknowledges_nothing),
        SIMULATED(refused_frames_are_dropped_and_counted_and_fail_a_flush),
        SIMULATED(need_meta_brings_the_description_at_once_but_only_once),
        SIMULATED(a_hang_and_its_end_do_not_wait_for_the_interval),
        SIMULATED(a_pause_is_told_at_once_and_is_no_hang),
        SIMULATED(a_flush_is_done_only_when_the_frames_before_it_are_acknowledged),
        SIMULATED(a_close_says_bye_with_the_last_frames_and_markers),
        SIMULATED(a_close_with_no_reply_gives_up_before_its_deadline),
        SIMULATED(a_short_outage_is_not_logged_and_its_lost_request_is_sent_again),
        SIMULATED(a_long_outage_is_logged_and_makes_the_hud_stale_until_it_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
