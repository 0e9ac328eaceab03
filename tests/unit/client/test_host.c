/* The probe and its samples, over made-up /proc and /sys folders. */
#include "harness.h"

#include "host_samples.h"
#include "open_frame_use.h"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define THREAD_FILE "proc/self/task/7/schedstat"

static const char *root;

static void put_file(const char *name, const char *contents) {
    const char *path = formatted("%s/%s", root, name);
    const char *folder = formatted("%.*s", (int)(strrchr(path, '/') - path), path);
    require(run_program(ARGS("mkdir", "-p", scratch_path(folder)), NULL).status == 0);
    scratch_file(path, contents);
}

static const double *figures_now(void) {
    static double figures[HOST_FIGURES];
    host_probe probe;
    fwi_probe_open(&probe, scratch_path(root));
    fwi_probe_follow(&probe, 7);
    fwi_probe_read(&probe, figures);
    fwi_probe_close(&probe);
    return figures;
}

TEST(figures_that_the_system_does_not_give_are_unknown) {
    root = "bare";
    put_file(THREAD_FILE, "0 0 0\n");
    for (size_t i = 0; i < HOST_FIGURES; i++) {
        assert_true(isnan(figures_now()[i]));
    }
}

TEST(throttling_comes_from_the_nearest_cgroup_that_counts_it) {
    root = "version-2";
    put_file("proc/self/cgroup", "0::/games/eu-7\n");
    put_file("sys/fs/cgroup/games/eu-7/cpu.stat", "usage_usec 5\n");
    put_file("sys/fs/cgroup/games/cpu.stat", "nr_throttled 3\nthrottled_usec 1200\n");
    put_file("sys/fs/cgroup/cpu.stat", "throttled_usec 9\n");
    assert_near(figures_now()[HOST_THROTTLED], 1200, 0);

    root = "version-1";
    put_file("proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/docker/ab12\n0::/other\n");
    put_file("sys/fs/cgroup/cpu/other/cpu.stat", "throttled_time 9000\n");
    put_file("sys/fs/cgroup/cpu/cpu.stat", "nr_throttled 3\nthrottled_time 3400999\n");
    assert_near(figures_now()[HOST_THROTTLED], 3400, 0);
}

TEST(the_real_probe_knows_this_thread_and_leaves_no_file_to_a_program_that_is_run) {
    assert_int_equal(fwi_probe_this_thread(), syscall(SYS_gettid));
    host_probe probe;
    fwi_probe_open(&probe, "");
    assert_int_equal(fcntl(probe.memory_file, F_GETFD), FD_CLOEXEC);
    fwi_probe_close(&probe);
}

static host_sampler sampler;
static host_samples samples;

static void look(uint64_t second, bool measuring) {
    fwi_samples_look(&sampler, &samples,
                     &(host_moment){.now_ns = second * NS_PER_S,
                                    .finished_frames = second * 20,
                                    .thread = 7,
                                    .measuring = measuring,
                                    .progressed = true});
}

TEST(samples_hold_the_time_in_kept_frames_and_a_long_outage_loses_none_of_it) {
    root = "samples";
    put_file("proc/self/statm", "900 25 3 1 0 9 0\n");
    put_file(THREAD_FILE, "1000000 2000000 1\n");
    fwi_probe_open(&sampler.probe, scratch_path(root));
    look(1, true);
    put_file(THREAD_FILE, "5000000 9000000 2\n");
    look(2, false);
    put_file(THREAD_FILE, "6000000 12000000 3\n");
    look(3, true);
    assert_true(samples.count == 1 && samples.items[0].frame == 59);
    assert_near(samples.items[0].figures[HOST_THREAD_CPU], 1000, 0);
    assert_near(samples.items[0].figures[HOST_RUN_QUEUE], 3000, 0);
    assert_near(samples.items[0].figures[HOST_RESIDENT], 25 * (double)sysconf(_SC_PAGESIZE), 0);

    for (uint64_t second = 4; second < 5000; second++) {
        look(second, true);
    }
    put_file(THREAD_FILE, "6000000 20000000 4\n");
    look(5000, true);
    assert_int_equal(samples.count, MOST_HOST_SAMPLES);
    fwi_samples_forget_before(&samples, 60);
    look(5001, true);
    assert_int_equal(samples.items[0].frame, 79);
    assert_near(samples.items[MOST_HOST_SAMPLES - 1].figures[HOST_RUN_QUEUE], 8000, 0);
    fwi_probe_close(&sampler.probe);
}

TEST(an_open_frame_counts_faults_and_a_wait_for_a_cpu_that_has_not_ended) {
    root = "open-frame";
    thread_probe probe = {0};
    open_frame_use open = {0};
    put_file(THREAD_FILE, "1000000 2000000 1\n");
    put_file("proc/self/task/7/stat", "7 (a) S (b) R 1 7 7 0 -1 64 100 0 5 0 40 30 0 0\n");
    fwi_thread_probe_follow(&probe, scratch_path(root), 7);
    fwi_open_frame_add(&open, fwi_thread_probe_read(&probe), NS_PER_S);
    fwi_open_frame_add(&open, fwi_thread_probe_read(&probe), 3 * NS_PER_S);
    assert_memory_equal(open.use.figures, ((double[THREAD_FIGURES]){2e6, 0, 0, 2e6}),
                        sizeof open.use);

    put_file(THREAD_FILE, "801000000 2202000000 2\n");
    put_file("proc/self/task/7/stat", "7 (a) S (b) S 1 7 7 0 -1 64 170 0 8 0 70 80 0 0\n");
    fwi_open_frame_add(&open, fwi_thread_probe_read(&probe), 5 * NS_PER_S);
    assert_memory_equal(open.use.figures, ((double[]){4e6, 8e5, 5e5, 2.2e6, 70, 3}),
                        sizeof open.use);
    fwi_thread_probe_follow(&probe, "", 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(figures_that_the_system_does_not_give_are_unknown),
        cmocka_unit_test(throttling_comes_from_the_nearest_cgroup_that_counts_it),
        cmocka_unit_test(
            the_real_probe_knows_this_thread_and_leaves_no_file_to_a_program_that_is_run),
        cmocka_unit_test(samples_hold_the_time_in_kept_frames_and_a_long_outage_loses_none_of_it),
        cmocka_unit_test(an_open_frame_counts_faults_and_a_wait_for_a_cpu_that_has_not_ended),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
