/* A render thread, four workers and the frame thread on one client. It is meant for
 * ThreadSanitizer, and checks the sums in any build. */
#include "game_rig.h"

#include <pthread.h>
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_from_other_threads_is_lost_or_misplaced),
        cmocka_unit_test(another_thread_may_pause_flush_and_register_while_frames_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
