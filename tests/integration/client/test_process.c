/* The client as a guest in a game's process. */
#include "game_rig.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <nng/nng.h>
#include <nng/protocol/pair0/pair.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static int entries_in(const char *path) {
    DIR *folder = opendir(path);
    require(folder);
    int count = 0;
    while (readdir(folder)) {
        count++;
    }
    closedir(folder);
    return count;
}

/* The kernel gives a process's signal to any thread that does not block it. This runs first, so
 * that the client is what starts nng's threads. */
TEST(no_thread_of_the_client_takes_a_signal) {
    game_rig rig = rig_open_alone((fw_options){.close_timeout_ms = 10});
    WAIT_UNTIL(log_count("no daemon answers") > 0);
    require(entries_in("/proc/self/task") > 4);
    const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGALRM, SIGPROF, SIGUSR1, SIGPIPE, SIGRTMIN};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        sigset_t one, before;
        sigemptyset(&one);
        sigaddset(&one, numbers[i]);
        pthread_sigmask(SIG_BLOCK, &one, &before);
        assert_false(sigismember(&before, numbers[i]));
        kill(getpid(), numbers[i]);
        assert_int_equal(sigwaitinfo(&one, NULL), numbers[i]);
        pthread_sigmask(SIG_SETMASK, &before, NULL);
    }
    rig_close(&rig);
}

static bool does_nothing(fw_client *fw) {
    char text[FW_HUD_TEXT_BYTES];
    for (int i = 0; i < 10; i++) {
        fw_frame(fw);
        fw_marker(fw, "child");
    }
    fw_tag(fw, "who", "child");
    fw_pause(fw);
    bool idle = fw_phase(fw, "phase") == 0 && !fw_flush(fw, PATIENT_MS) &&
                stats_of(fw).frames == 0 && fw_hud_text(fw, text, sizeof text) == 0 &&
                fw_open(NULL) == NULL;
    fw_close(fw);
    return idle;
}

TEST(a_forked_child_does_nothing_and_the_parent_carries_on) {
    game_rig rig = rig_play();
    for (int round = 0; round < 20; round++) {
        rig_frame(&rig, 1000);
        fw_flush(rig.fw, 0);
        pid_t child = fork();
        if (child == 0) {
            _exit(does_nothing(rig.fw) ? 0 : 1);
        }
        assert_int_equal(process_wait(child), 0);
    }
    rig_flush(&rig);
    const fake_record *heard = fake_heard(rig.daemon);
    assert_true(heard->frames == 20 && !heard->bye && !heard->paused && !heard->markers[0]);
    rig_close(&rig);
}

TEST(opening_and_closing_again_and_again_leaves_nothing_behind) {
    int threads = 0, files = 0;
    for (int round = 0; round < 100; round++) {
        bool served = round % 2 == 0;
        game_rig rig = served ? rig_open((fw_options){.close_timeout_ms = PATIENT_MS})
                              : rig_open_alone((fw_options){.close_timeout_ms = 1});
        rig_frame(&rig, 1000);
        rig_frame(&rig, 1000);
        fw_close(rig.fw);
        assert_int_equal(fake_heard(rig.daemon)->frames, served);
        fake_free(rig.daemon);
        if (round == 0) {
            threads = entries_in("/proc/self/task");
            files = entries_in("/proc/self/fd");
        }
    }
    WAIT_UNTIL(entries_in("/proc/self/task") <= threads && entries_in("/proc/self/fd") <= files);
}

TEST(several_clients_and_the_games_own_nng_do_not_meet) {
    nng_socket near, far;
    require(nng_pair0_open(&near) == 0 && nng_pair0_open(&far) == 0);
    require(nng_listen(near, "inproc://game", NULL, 0) == 0 &&
            nng_dial(far, "inproc://game", NULL, 0) == 0);
    game_rig rigs[] = {rig_play(), rig_play(), rig_play()};
    for (uint64_t i = 0; i < 30; i++) {
        rig_frame(&rigs[i % 3], 1000 + i % 3);
    }
    for (int i = 0; i < 3; i++) {
        rig_flush(&rigs[i]);
        assert_int_equal(fake_heard(rigs[i].daemon)->frames, 10);
        assert_near(fake_value(rigs[i].daemon, "frame_us", 9), 1000 + i, 0);
        rig_close(&rigs[i]);
    }
    char word[] = "ping", heard[sizeof word];
    size_t length = sizeof heard;
    require(nng_send(far, word, sizeof word, 0) == 0 && nng_recv(near, heard, &length, 0) == 0);
    assert_string_equal(heard, word);
    nng_close(near);
    nng_close(far);
}

typedef struct {
    pthread_t game_thread;
    _Atomic int started;
    _Atomic int returned;
    _Atomic bool on_game_thread;
} slow_log;

static void log_slowly(void *user, fw_log_level level, const char *message) {
    slow_log *log = user;
    (void)level, (void)message;
    log->on_game_thread |= pthread_equal(pthread_self(), log->game_thread) != 0;
    log->started++;
    usleep(100000);
    log->returned++;
}

TEST(the_log_runs_on_the_senders_thread_and_never_after_fw_close) {
    int threads = entries_in("/proc/self/task");
    slow_log log = {.game_thread = pthread_self()};
    fw_client *fw = fw_open(&(fw_options){.url = formatted("ipc://%s", scratch_path("nobody")),
                                          .log = log_slowly,
                                          .log_user = &log,
                                          .close_timeout_ms = 1});
    fw_phase(fw, "");
    WAIT_UNTIL(log.started > 0);
    fw_target_fps(fw, -1);
    fw_close(fw);
    int at_close = log.returned;
    WAIT_UNTIL(entries_in("/proc/self/task") <= threads);
    assert_true(log.started == at_close && !log.on_game_thread);
}

TEST(without_a_log_callback_nothing_is_printed_and_the_last_error_is_kept) {
    const char *printed = scratch_file("printed", "");
    int file = open(printed, O_WRONLY), out = dup(STDOUT_FILENO), err = dup(STDERR_FILENO);
    fflush(NULL);
    require(dup2(file, STDOUT_FILENO) >= 0 && dup2(file, STDERR_FILENO) >= 0);
    fw_client *fw = fw_open(&(fw_options){.url = formatted("ipc://%s", scratch_path("nobody")),
                                          .close_timeout_ms = 10});
    fw_phase(fw, "");
    WAIT_UNTIL(strstr(stats_of(fw).last_error, "no daemon answers"));
    fw_close(fw);
    fflush(NULL);
    require(dup2(out, STDOUT_FILENO) >= 0 && dup2(err, STDERR_FILENO) >= 0);
    require(close(file) == 0 && close(out) == 0 && close(err) == 0);
    assert_string_equal(file_text(printed), "");
}

TEST(a_game_may_unload_the_library_and_exit_without_closing) {
    fake_daemon *daemon = fake_new();
    fake_start(daemon);
    run_result run = run_program(ARGS(UNLOADER, SHARED_LIBRARY, fake_url(daemon)), NULL);
    assert_string_equal(run.err, "");
    assert_int_equal(run.status, 0);
    assert_true(fake_heard(daemon)->frames == 1 && !fake_heard(daemon)->bye);
    fake_free(daemon);
}

/* Shipped games have these compiled into them. */
TEST(the_layout_that_inline_calls_use_never_changes) {
    const size_t offsets[] = {
        offsetof(fw_open_frame, open_phase),    offsetof(fw_open_frame, phase_start_ticks),
        offsetof(fw_open_frame, allocs_thread), offsetof(fw_open_frame, allocs),
        offsetof(fw_open_frame, heap_bytes),    offsetof(fw_open_frame, phase_count),
        offsetof(fw_open_frame, counter_count), offsetof(fw_open_frame, phase_ticks),
        offsetof(fw_open_frame, counters)};
    const size_t shipped[] = {0, 8, 16, 24, 32, 56, 60, 64, 640};
    assert_memory_equal(offsets, shipped, sizeof shipped);
    assert_true(FW_NO_OPEN_PHASE == 0x100000000 && FW_FIRST_COUNTER == 0x201);
}

TEST(structs_of_an_older_or_a_newer_header_are_read_and_written_by_their_size) {
    fake_daemon *daemon = fake_new();
    fake_start(daemon);
    struct {
        fw_options today;
        uint64_t tomorrow;
    } options = {{.app = "sized", .url = fake_url(daemon), .window_frames = 77}, UINT64_MAX};
    const size_t sizes[] = {offsetof(fw_options, token), sizeof options};
    for (size_t i = 0; i < 2; i++) {
        fw_client *fw = fw_open_sized(&options.today, sizes[i]);
        assert_true(fw_flush(fw, PATIENT_MS));
        assert_contains(fake_heard(daemon)->meta, i ? "window=77 " : "window=0 ");

        struct {
            fw_client_stats today;
            uint64_t tomorrow;
        } stats = {.today = {.frames = 5, .acknowledged = 5}, .tomorrow = 5};
        fw_stats_sized(fw, &stats.today,
                       i ? sizeof stats : offsetof(fw_client_stats, acknowledged));
        assert_true(stats.today.frames == 0 && stats.today.acknowledged == (i ? 0 : 5));
        assert_int_equal(stats.tomorrow, i ? 0 : 5);

        fw_hud_summary hud = {.fps = 5};
        fw_hud_sized(fw, &hud, offsetof(fw_hud_summary, fps));
        assert_true(hud.state == FW_HUD_WAITING && hud.fps == 5);
        fw_close(fw);
    }
    fake_free(daemon);
}

/* Plays short frames and then one that sleeps. Gives that one's CPU time as the daemon heard it. */
static double cpu_us_of_a_sleep(game_rig *rig, int64_t *frame) {
    for (int i = 0; i < 30; i++) {
        spin_us(2000);
        fw_frame(rig->fw);
    }
    *frame = (int64_t)fw_frame_number(rig->fw);
    usleep(100000);
    errno = EDOM;
    fw_frame(rig->fw);
    assert_int_equal(errno, EDOM);
    rig_flush(rig);
    return fake_value(rig->daemon, "readings.cpu_us", *frame);
}

static void *expect_readings(void *argument) {
    game_rig *rig = argument;
    int64_t frame = 0;
    WAIT_UNTIL(cpu_us_of_a_sleep(rig, &frame) >= 0);
    assert_true(fake_value(rig->daemon, "readings.cpu_us", frame) <
                fake_value(rig->daemon, "frame_us", frame) / 2);
    assert_true(fake_value(rig->daemon, "readings.sleeps", frame) >= 1);
    assert_true(fake_value(rig->daemon, "readings.minor_faults", frame) >= 0);
    return NULL;
}

TEST(a_slow_frame_has_a_reading_on_whichever_thread_the_loop_runs) {
    game_rig rig = rig_open((fw_options){0});
    expect_readings(&rig);
    pthread_t other;
    require(pthread_create(&other, NULL, expect_readings, &rig) == 0);
    pthread_join(other, NULL);
    rig_close(&rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_thread_of_the_client_takes_a_signal),
        cmocka_unit_test(a_slow_frame_has_a_reading_on_whichever_thread_the_loop_runs),
        cmocka_unit_test(a_forked_child_does_nothing_and_the_parent_carries_on),
        cmocka_unit_test(opening_and_closing_again_and_again_leaves_nothing_behind),
        cmocka_unit_test(several_clients_and_the_games_own_nng_do_not_meet),
        cmocka_unit_test(the_log_runs_on_the_senders_thread_and_never_after_fw_close),
        cmocka_unit_test(without_a_log_callback_nothing_is_printed_and_the_last_error_is_kept),
        cmocka_unit_test(a_game_may_unload_the_library_and_exit_without_closing),
        cmocka_unit_test(the_layout_that_inline_calls_use_never_changes),
        cmocka_unit_test(structs_of_an_older_or_a_newer_header_are_read_and_written_by_their_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
