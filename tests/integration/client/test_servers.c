/* Headless servers: samples of the host, tick health, and which server lagged when. */
#include "game_rig.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

static void need_scheduler_figures(void) {
    if (access("/proc/self/schedstat", R_OK) != 0) {
        skip();
    }
}

enum {
    OUTAGE_FRAMES = 6,
    FRAME_CPU_US = 20000,
};

/* Each flush times out, and has the sender take a sample. */
static void *play_through_outage(void *fw) {
    fw_frame(fw);
    for (int frame = 0; frame < OUTAGE_FRAMES; frame++) {
        fw_flush(fw, 150);
        for (double end_us = read_clock_us(CLOCK_THREAD_CPUTIME_ID) + FRAME_CPU_US;
             read_clock_us(CLOCK_THREAD_CPUTIME_ID) < end_us;) {
        }
        fw_frame(fw);
    }
    fw_flush(fw, 150);
    return NULL;
}

TEST(samples_of_the_frame_thread_stay_with_their_frames_through_an_outage_and_resends) {
    need_scheduler_figures();
    game_rig rig = rig_open_alone((fw_options){0});
    pthread_t thread;
    require(pthread_create(&thread, NULL, play_through_outage, rig.fw) == 0);
    pthread_join(thread, NULL);
    fake_set_mood(rig.daemon, FAKE_FORGETFUL);
    fake_start(rig.daemon);
    rig_flush(&rig);
    double cpu_us = 0, samples = 0;
    for (int frame = 0; frame < OUTAGE_FRAMES; frame++) {
        samples += fake_value(rig.daemon, "resident_bytes", frame) > 0;
        cpu_us += fmax(0, fake_value(rig.daemon, "cpu_us", frame));
    }
    assert_true(samples >= 2);
    assert_in_range(cpu_us, 2 * FRAME_CPU_US, (OUTAGE_FRAMES + 2) * FRAME_CPU_US);
    rig_close(&rig);
}

TEST(frames_on_the_games_own_clock_get_no_samples) {
    game_rig rig = rig_play();
    for (int frame = 0; frame < 3; frame++) {
        rig_frame(&rig, 90000);
        rig_flush(&rig);
        assert_true(isnan(fake_value(rig.daemon, "run_queue_us", frame)));
        assert_true(isnan(fake_value(rig.daemon, "throttled_us", frame)));
    }
    rig_close(&rig);
}

static json_t *findings_of(const test_daemon *daemon, const char *source) {
    json_t *diagnosis = cli_json(daemon, ARGS("diagnose", source, "--target-fps", "20"));
    assert_string_equal(text_at(diagnosis, "cause"), "starved");
    return array_at(diagnosis, "findings");
}

/* At that priority the server gets an eighth of the core, and needs a fifth. */
TEST(a_healthy_server_beside_a_cpu_hog_is_starved_in_every_copy_of_its_session) {
    need_scheduler_figures();
    if (SANITIZED) {
        skip(); /* the scene is sized for the time that plain code takes */
    }
    test_daemon daemon = daemon_prepare(NULL);
    daemon_start(&daemon);
    const char *core = formatted("%d", sched_getcpu());
    /* A CSV holds no stacks. */
    pid_t server =
        process_start(ARGS("env", "FRAMEWATCH_STACKS=0", program_path("framewatch-demo"), "server",
                           "--quiet", "--seconds", "600", "--url", daemon.ipc_url),
                      scratch_path("server.log"));
    WAIT_UNTIL(cli(&daemon, ARGS("stats", "last")).status == 0);
    pid_t hog = process_start(ARGS("taskset", "-c", core, "sh", "-c", "while :; do :; done"),
                              scratch_path("hog.log"));
    const char *id = formatted("%d", (int)server);
    require(run_program(ARGS("taskset", "-pc", core, id), NULL).status == 0);
    require(setpriority(PRIO_PROCESS, (id_t)server, getpriority(PRIO_PROCESS, 0) + 9) == 0);
    WAIT_UNTIL(number_at(cli_json(&daemon, ARGS("stats", "1")), "hitches") >= 20);
    kill(hog, SIGKILL);
    kill(server, SIGTERM);
    process_wait(hog);
    assert_int_equal(process_wait(server), 0);

    json_t *findings = findings_of(&daemon, "1");
    assert_contains(text_at(json_array_get(findings, 0), "evidence"), "ready to run");
    assert_true(number_at(cli_json(&daemon, ARGS("stats", "1")), "resident.last_bytes") > 1e6);
    const char *files[] = {scratch_path("server.csv"), scratch_path("server.fws")};
    for (size_t i = 0; i < 2; i++) {
        require(cli(&daemon, ARGS("export", "1", "-o", files[i])).status == 0);
        require(cli(&daemon, ARGS("import", files[i])).status == 0);
        assert_true(json_equal(findings_of(&daemon, files[i]), findings));
        assert_true(json_equal(findings_of(&daemon, formatted("%zu", 2 + i)), findings));
    }
    daemon_stop(&daemon, SIGTERM);
}

enum {
    TICKS_A_MINUTE = 20 * 60,
};

/* Twenty minutes at 20 Hz. `busy_ms` gives each tick's work. */
static void play_server(const test_daemon *daemon, const char *name, const char *region,
                        uint64_t (*busy_ms)(int tick)) {
    fw_client *fw = fw_open(&(fw_options){.url = daemon->ipc_url, .target_fps = 20});
    fw_tag(fw, "server", name);
    fw_tag(fw, "region", region);
    uint64_t clock_ns = 0;
    fw_frame_at(fw, clock_ns);
    for (int tick = 0; tick < 20 * TICKS_A_MINUTE; tick++) {
        uint64_t ms = busy_ms(tick);
        fw_busy(fw, ms * 1000000);
        fw_gc(fw, ms == 400 ? 390000000 : 0, ms == 400);
        fw_frame_at(fw, clock_ns += (ms > 50 ? ms : 50) * 1000000);
        require(tick % 4000 > 0 || fw_flush(fw, PATIENT_MS));
    }
    require(fw_flush(fw, PATIENT_MS));
    fw_close(fw);
}

/* 10 ms, then 40 ms for 50 s, then 100 ms for the last 10 s. */
static uint64_t falling_behind(int tick) {
    int left = 20 * TICKS_A_MINUTE - tick;
    return left <= 100 ? 100 : left <= 1100 ? 40 : 10;
}

TEST(ticks_gives_the_rate_busy_time_and_headroom_of_each_span) {
    test_daemon daemon = daemon_prepare(NULL);
    daemon_start(&daemon);
    play_server(&daemon, "eu-1", "eu", falling_behind);
    const char *keys[] = {"span_s", "frames", "fps", "busy.p50_ms", "busy.max_ms", "headroom"};
    const double expected[][6] = {{10, 100, 10, 100, 100, -1},
                                  {60, 1100, 1100 / 60.0, 40, 100, -1},
                                  {900, 17900, 17900 / 900.0, 10, 100, 0.2}};
    json_t *spans = array_at(cli_json(&daemon, ARGS("ticks", "server=eu-1")), "spans");
    for (size_t span = 0; span < 3; span++) {
        for (size_t key = 0; key < 6; key++) {
            assert_near(number_at(json_array_get(spans, span), keys[key]), expected[span][key],
                        1e-6);
        }
    }
    spans = array_at(cli_json(&daemon, ARGS("ticks", "last", "--to", "5m")), "spans");
    assert_near(number_at(json_array_get(spans, 1), "headroom"), 0.8, 1e-6);
    assert_near(number_at(json_array_get(spans, 1), "frames"), TICKS_A_MINUTE, 0);
    assert_contains(cli(NULL, ARGS("ticks", scratch_file("plain.csv", "frame_ms\n50\n"))).out,
                    "fw_busy_end");
    daemon_stop(&daemon, SIGTERM);
}

static uint64_t collecting_at_ten_minutes(int tick) {
    return tick == 10 * TICKS_A_MINUTE ? 400 : tick == 2 * TICKS_A_MINUTE ? 900 : 10;
}

static uint64_t frozen_from_five_minutes_to_nine(int tick) {
    return tick == 5 * TICKS_A_MINUTE ? 240000 : 10;
}

static json_t *around(const test_daemon *daemon, const char *time, const char *flag,
                      const char *value) {
    return cli_json(daemon, ARGS("hitches", "region=eu", "--around", time, flag, value));
}

TEST(hitches_around_a_time_names_the_servers_of_a_set_and_their_causes) {
    test_daemon daemon = daemon_prepare(NULL);
    daemon_start(&daemon);
    play_server(&daemon, "us-1", "us", collecting_at_ten_minutes);
    play_server(&daemon, "eu-1", "eu", collecting_at_ten_minutes);
    char clock[sizeof "03:12:00"];
    time_t then = time(NULL) + 600;
    strftime(clock, sizeof clock, "%H:%M:%S", localtime(&then));
    play_server(&daemon, "eu-2", "eu", frozen_from_five_minutes_to_nine);

    json_t *hitches = array_at(around(&daemon, clock, NULL, NULL), "hitches");
    assert_int_equal(json_array_size(hitches), 2);
    assert_string_equal(text_at(json_array_get(hitches, 0), "server"), "eu-2");
    assert_string_equal(text_at(json_array_get(hitches, 1), "server"), "eu-1");
    assert_string_equal(text_at(json_array_get(hitches, 1), "cause"), "gc");
    assert_near(number_at(json_array_get(hitches, 1), "frame"), 10 * TICKS_A_MINUTE, 0);

    json_t *one = around(&daemon, clock, "--limit", "1");
    assert_int_equal(json_array_size(array_at(one, "hitches")), 1);
    assert_near(number_at(json_array_get(array_at(one, "hitches"), 0), "ms"), 240000, 0);
    assert_near(number_at(one, "count"), 2, 0);
    assert_near(number_at(around(&daemon, clock, "--within", "9m"), "count"), 3, 0);
    assert_near(number_at(around(&daemon, "2001-01-01T00:00:00Z", NULL, NULL), "sessions_searched"),
                0, 0);
    assert_near(number_at(cli_json(&daemon, ARGS("hitches", "region=eu")), "count"), 1, 0);
    assert_contains(cli(&daemon, ARGS("hitches", "region=eu", "--around", "soon")).err, "03:12");
    assert_contains(cli(&daemon, ARGS("hitches", "region=no", "--around", clock)).err,
                    "no session");
    daemon_stop(&daemon, SIGTERM);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            samples_of_the_frame_thread_stay_with_their_frames_through_an_outage_and_resends),
        cmocka_unit_test(frames_on_the_games_own_clock_get_no_samples),
        cmocka_unit_test(a_healthy_server_beside_a_cpu_hog_is_starved_in_every_copy_of_its_session),
        cmocka_unit_test(ticks_gives_the_rate_busy_time_and_headroom_of_each_span),
        cmocka_unit_test(hitches_around_a_time_names_the_servers_of_a_set_and_their_causes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
