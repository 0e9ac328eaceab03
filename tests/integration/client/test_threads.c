/* A render thread, four workers and the frame thread on one client. It is meant for
 * ThreadSanitizer, and checks the sums in any build. */
#include "game_rig.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum {
    FRAMES = 2000,
    WORKERS = 4,
    ALLOCS_A_JOB = 50,
};

static fw_client *fw;
static pthread_barrier_t frame_edge;
static atomic_bool playing;

static void *render(void *unused) {
    fw_id track = fw_track(fw, "render");
    for (uint64_t frame = 0; frame < FRAMES; frame++) {
        char text[FW_HUD_TEXT_BYTES];
        fw_hud_text(fw, text, sizeof text);
        pthread_barrier_wait(&frame_edge);
        fw_track_add_to(fw, track, frame, (frame + 1) * 1000);
    }
    return unused;
}

static void *work(void *unused) {
    fw_id track = fw_track(fw, "jobs");
    for (uint64_t frame = 0; frame < FRAMES; frame++) {
        pthread_barrier_wait(&frame_edge);
        for (int i = 0; i < ALLOCS_A_JOB; i++) {
            fw_allocs(fw, 1);
        }
        fw_track_add_to(fw, track, frame, 1000);
        fw_heap(fw, frame, 0, 0);
        fw_gc(fw, 1000, 1);
        if (frame % 10 == 0) {
            fw_marker(fw, "job");
            fw_tag(fw, "level", frame % 20 ? "a" : "b");
        }
    }
    return unused;
}

static double sum_of(fake_daemon *daemon, const char *column) {
    double sum = 0;
    for (int frame = 0; frame <= FRAMES; frame++) {
        double value = fake_value(daemon, column, frame);
        sum += isnan(value) ? 0 : value;
    }
    return sum;
}

TEST(nothing_from_other_threads_is_lost_or_misplaced) {
    game_rig rig = rig_open((fw_options){0});
    fake_set_interval(rig.daemon, 10);
    fw = rig.fw;
    fw_frame(fw);
    pthread_t threads[WORKERS + 1];
    pthread_barrier_init(&frame_edge, NULL, WORKERS + 2);
    for (int i = 0; i <= WORKERS; i++) {
        require(pthread_create(&threads[i], NULL, i == WORKERS ? render : work, NULL) == 0);
    }
    for (int frame = 0; frame < FRAMES; frame++) {
        pthread_barrier_wait(&frame_edge);
        fw_allocs(fw, 1);
        fw_frame(fw);
    }
    for (int i = 0; i <= WORKERS; i++) {
        pthread_join(threads[i], NULL);
    }
    fw_frame(fw);
    rig_flush(&rig);
    for (int frame = 0; frame < FRAMES; frame++) {
        assert_near(fake_value(rig.daemon, "render", frame), frame + 1, 0);
        assert_near(fake_value(rig.daemon, "jobs", frame), WORKERS, 0);
    }
    assert_near(sum_of(rig.daemon, "allocs"), FRAMES * (WORKERS * ALLOCS_A_JOB + 1), 0);
    assert_near(sum_of(rig.daemon, "gc_count"), FRAMES * WORKERS, 0);
    int markers = 0;
    for (const char *at = fake_heard(rig.daemon)->markers; (at = strstr(at, "job")); at++) {
        markers++;
    }
    assert_int_equal(markers, FRAMES / 10 * WORKERS);
    rig_close(&rig);
}

static void *interfere(void *unused) {
    for (int round = 0; round < 200; round++) {
        fw_pause(fw);
        fw_resume(fw);
        fw_track_add(fw, fw_track(fw, round < 100 ? "early" : "late"), 1000);
        fw_flush(fw, 5);
    }
    atomic_store(&playing, false);
    return unused;
}

TEST(another_thread_may_pause_flush_and_register_while_frames_run) {
    game_rig rig = rig_open((fw_options){0});
    fw = rig.fw;
    atomic_store(&playing, true);
    pthread_t thread;
    require(pthread_create(&thread, NULL, interfere, NULL) == 0);
    for (int extra = 0; extra < 2; extra += !atomic_load(&playing)) {
        fw_frame(fw);
        spin_us(20);
    }
    pthread_join(thread, NULL);
    rig_flush(&rig);
    fw_client_stats stats = stats_of(fw);
    assert_true(stats.frames > 0 && stats.acknowledged + stats.dropped == stats.frames);
    assert_int_equal(fake_heard(rig.daemon)->frames, stats.acknowledged);
    rig_close(&rig);
}

/* Two threads take turns at a script, such as "0u 1j 0U 1J 0f": the thread, and then a call. A
 * small letter begins update or job, a capital ends it, and f is fw_frame. */
static const char *script;
static _Atomic size_t script_at;

static void *act(void *thread_digit) {
    for (size_t at; (at = atomic_load(&script_at)) < strlen(script); sched_yield()) {
        if (script[at] == *(const char *)thread_digit) {
            char call = script[at + 1];
            fw_id phase = fw_phase(fw, strchr("uU", call) ? "update" : "job");
            if (call == 'f') {
                fw_frame(fw);
            } else if (call >= 'a') {
                fw_begin(fw, phase);
            } else {
                fw_end(fw, phase);
            }
            atomic_store(&script_at, at + 3);
        }
    }
    return NULL;
}

static void assert_logs(const char *calls, int crossings, int slips) {
    game_rig rig = rig_open((fw_options){0});
    fw = rig.fw;
    script = calls;
    atomic_store(&script_at, 0);
    pthread_t worker;
    require(pthread_create(&worker, NULL, act, "1") == 0);
    act("0");
    pthread_join(worker, NULL);
    rig_flush(&rig);
    assert_int_equal(log_count("another thread"), crossings);
    assert_int_equal(log_count("\"job\" overlapped"), crossings);
    assert_int_equal(log_count("fw_track_add"), crossings);
    assert_int_equal(log_count("fw_end"), slips);
    rig_close(&rig);
}

TEST(phases_that_overlap_on_two_threads_are_named_as_that) {
    assert_logs("0f 0u 1j 0U 1J 0f 0u 1j 0U 1J 0f", 1, 0);
    assert_logs("0f 1j 0u 1J 0U 0f", 1, 0);
}

TEST(a_loop_that_moves_between_threads_gets_no_warning) {
    assert_logs("0f 0u 1j 0J 1U 1f 1u 0j 0J 0U 0f 0u 1j 1J 0U 1f", 0, 0);
}

TEST(a_slip_in_a_loop_that_moves_is_still_called_a_slip) {
    assert_logs("0f 0u 0j 1U 1f 1u 1j 0U 0f", 0, 1);
    assert_logs("0f 0u 1U 1J 1f", 0, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(phases_that_overlap_on_two_threads_are_named_as_that),
        cmocka_unit_test(a_loop_that_moves_between_threads_gets_no_warning),
        cmocka_unit_test(a_slip_in_a_loop_that_moves_is_still_called_a_slip),
        cmocka_unit_test(nothing_from_other_threads_is_lost_or_misplaced),
        cmocka_unit_test(another_thread_may_pause_flush_and_register_while_frames_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
