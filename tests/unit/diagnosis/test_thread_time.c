/* The states of slow frames, from made-up readings in each shape of loop. */
#include "scene.h"

enum {
    FRAMES = 300,
    STALL_ROW = 100,
    SAMPLE_FRAMES = 15,
};

typedef enum {
    FREE_RUNNING,
    IDLE_PHASE,
    BUSY_TIME,
    UNMARKED_SLEEP,
    SPINNING_IDLE_PHASE,
    SHAPES,
} shape;

/* What befalls `update` in one frame, beyond its usual work. */
typedef struct {
    double cpu_ms, kernel_ms, waited_ms, blocked_ms, stolen_ms;
    double minor_faults, major_faults, disk_mb;
} trouble;

static void put(frames *set, series_type type, size_t row, double amount) {
    frames_ensure_series(set, type, "")->values[row] = rint(amount);
}

static frames play(shape loop, trouble it, bool is_read) {
    frames set = scene_start(FRAMES);
    scene_add_work(&set, "update", STALL_ROW,
                   (it.cpu_ms + it.waited_ms + it.blocked_ms + it.stolen_ms) * MS);
    double sample_cpu_us = 0, sample_wait_us = 0;
    EACH_ROW(&set) {
        trouble here = row == STALL_ROW ? it : (trouble){0};
        double work_us = set.frame_us[row];
        double rest_us = loop == FREE_RUNNING ? 0 : fmax(0, rint(BUDGET_US) - work_us);
        double cpu_us = work_us - (here.waited_ms + here.blocked_ms + here.stolen_ms) * MS +
                        (loop == SPINNING_IDLE_PHASE ? rest_us : 0);
        set.frame_us[row] += rest_us;
        if (loop == IDLE_PHASE || loop == SPINNING_IDLE_PHASE) {
            scene_series(&set, SERIES_PHASE, "sleep")[row] = rest_us;
        } else if (loop == BUSY_TIME) {
            scene_series(&set, SERIES_BUSY, "")[row] = work_us;
        }
        sample_cpu_us += cpu_us;
        sample_wait_us += here.waited_ms * MS;
        if (row % SAMPLE_FRAMES == SAMPLE_FRAMES - 1) {
            put(&set, SERIES_THREAD_CPU, row, sample_cpu_us);
            put(&set, SERIES_RUN_QUEUE, row, sample_wait_us);
            sample_cpu_us = sample_wait_us = 0;
        }
        if (row == STALL_ROW && is_read) {
            put(&set, SERIES_FRAME_CPU, row, cpu_us);
            put(&set, SERIES_FRAME_KERNEL, row, it.kernel_ms * MS);
            put(&set, SERIES_FRAME_RUN_QUEUE, row, it.waited_ms * MS);
            put(&set, SERIES_FRAME_SLEEPS, row, it.blocked_ms > 0);
            put(&set, SERIES_FRAME_MINOR_FAULTS, row, it.minor_faults);
            put(&set, SERIES_FRAME_MAJOR_FAULTS, row, it.major_faults);
            put(&set, SERIES_FRAME_DISK_READ, row, it.disk_mb * MB);
        }
    }
    return set;
}

static const struct {
    trouble it;
    thread_state state;
    thread_state from_samples;
    const char *blocked_on;
    bool needs_reading; /* it is within the error of a sample */
} CASES[] = {
    {{.cpu_ms = 20}, .state = THREAD_RUNNING},
    {{.cpu_ms = 85, .waited_ms = 200}, .state = THREAD_RUNNING},
    {{.cpu_ms = 10, .waited_ms = 190},
     .state = THREAD_RUNNING,
     .needs_reading = true}, /* it spun until a time */
    {{.cpu_ms = 20, .waited_ms = 200, .blocked_ms = 28},
     .state = THREAD_RUNNING,
     .needs_reading = true},
    {{.cpu_ms = 50, .minor_faults = 2000}, .state = THREAD_RUNNING},
    {{.cpu_ms = 50, .kernel_ms = 50, .minor_faults = 3}, .state = THREAD_RUNNING},
    {{.blocked_ms = 20}, .state = THREAD_BLOCKED},
    {{.blocked_ms = 45, .waited_ms = 60}, .state = THREAD_BLOCKED},
    {{.blocked_ms = 1000}, .state = THREAD_BLOCKED, THREAD_BLOCKED},
    {{.blocked_ms = 49, .disk_mb = 6}, .state = THREAD_BLOCKED, .blocked_on = "file"},
    {{.blocked_ms = 49, .disk_mb = 0.004}, .state = THREAD_BLOCKED},
    {{.cpu_ms = 40, .kernel_ms = 30, .minor_faults = 30000}, .state = THREAD_PAGING},
    {{.cpu_ms = 40, .kernel_ms = 40, .minor_faults = 200}, .state = THREAD_PAGING},
    {{.blocked_ms = 60, .major_faults = 50, .disk_mb = 6}, .state = THREAD_PAGING},
    {{.cpu_ms = 22, .kernel_ms = 20, .blocked_ms = 20, .major_faults = 800},
     .state = THREAD_PAGING},
    {{.waited_ms = 40}, .state = THREAD_STARVED, THREAD_STARVED},
    {{.cpu_ms = 3, .waited_ms = 40}, .state = THREAD_STARVED, THREAD_STARVED},
    {{.stolen_ms = 40}, .state = THREAD_STARVED},
};

static thread_time expect_state(shape loop, size_t index, bool is_read) {
    frames set = play(loop, CASES[index].it, is_read);
    causes study = scene_study(&set);
    thread_time spent = thread_time_of(&study.thread, &study.load, STALL_ROW);
    thread_state wanted = is_read ? CASES[index].state : CASES[index].from_samples;
    if (spent.state != wanted) {
        fail_test("case %zu in loop %d is in state %d, not %d", index, loop, spent.state, wanted);
    }
    assert_int_equal(causes_blame(&study, STALL_ROW).cause,
                     wanted == THREAD_STARVED ? CAUSE_STARVED : CAUSE_LOGIC);
    scene_end(&set, &study);
    return spent;
}

#define EACH_CASE_AND_LOOP                                                                         \
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++)                                      \
        for (shape loop = 0; loop < SHAPES; loop++)

TEST(a_reading_gives_the_state_in_every_shape_of_loop) {
    EACH_CASE_AND_LOOP {
        thread_time spent = expect_state(loop, i, true);
        assert_true(spent.is_measured);
        assert_int_equal(thread_blocked_on(&spent) != NULL, CASES[i].blocked_on != NULL);
    }
}

TEST(samples_alone_excuse_no_stall_and_claim_no_more_blocking_than_there_was) {
    EACH_CASE_AND_LOOP {
        if (CASES[i].needs_reading) {
            continue;
        }
        thread_time spent = expect_state(loop, i, false);
        assert_false(spent.is_measured || is_known(spent.cpu_us));
        assert_false(spent.blocked_us > CASES[i].it.blocked_ms * MS);
    }
}

TEST(the_wait_for_the_next_refresh_is_not_blocking) {
    frames set = scene_start(FRAMES);
    for (size_t row = 50; row < FRAMES; row += 50) {
        scene_add_work(&set, "update", row, 11 * MS);
        /* The first ran for that long, and the others waited for a CPU. */
        double waited_us = row == 50 ? 0 : 11 * MS;
        put(&set, SERIES_FRAME_CPU, row, set.frame_us[row] - waited_us);
        put(&set, SERIES_FRAME_RUN_QUEUE, row, waited_us);
        scene_add_work(&set, "update", row, 1 * MS);
    }
    scene_lock_to_vsync(&set);
    causes study = scene_study(&set);
    assert_int_equal(thread_time_of(&study.thread, &study.load, 50).state, THREAD_RUNNING);
    assert_int_equal(thread_time_of(&study.thread, &study.load, 100).state, THREAD_STARVED);
    scene_end(&set, &study);
}

TEST(with_only_its_cpu_time_a_frame_is_running_or_not_known) {
    for (int ran = 0; ran < 2; ran++) {
        frames set = play(IDLE_PHASE, (trouble){.cpu_ms = 60 * ran, .blocked_ms = 60 * !ran}, true);
        put(&set, SERIES_FRAME_RUN_QUEUE, STALL_ROW, UNKNOWN);
        causes study = scene_study(&set);
        assert_int_equal(thread_time_of(&study.thread, &study.load, STALL_ROW).state,
                         ran ? THREAD_RUNNING : THREAD_UNKNOWN);
        scene_end(&set, &study);
    }
}

TEST(a_phase_that_was_blocked_beside_a_long_track_waited_for_it) {
    for (int ran = 0; ran < 2; ran++) {
        frames set = play(IDLE_PHASE, (trouble){.cpu_ms = 60 * ran, .blocked_ms = 60 * !ran}, true);
        scene_fill(&set, SERIES_TRACK, "gpu", 5 * MS);
        scene_series(&set, SERIES_TRACK, "gpu")[STALL_ROW] = 65 * MS;
        causes study = scene_study(&set);
        assert_int_equal(causes_blame(&study, STALL_ROW).cause, ran ? CAUSE_LOGIC : CAUSE_GPU);
        scene_end(&set, &study);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reading_gives_the_state_in_every_shape_of_loop),
        cmocka_unit_test(samples_alone_excuse_no_stall_and_claim_no_more_blocking_than_there_was),
        cmocka_unit_test(the_wait_for_the_next_refresh_is_not_blocking),
        cmocka_unit_test(with_only_its_cpu_time_a_frame_is_running_or_not_known),
        cmocka_unit_test(a_phase_that_was_blocked_beside_a_long_track_waited_for_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
