/* The client against the real daemon. */
#include "game_rig.h"
#include "host_tools.h"

#include <signal.h>

enum {
    FRAMES = 5000,
    WINDOW = 300,
};

static int ascending(const void *one, const void *other) {
    return *(const int *)one - *(const int *)other;
}

static void assert_figures(json_t *stats, const int *frame_us, size_t count) {
    int sorted[FRAMES];
    memcpy(sorted, frame_us, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, ascending);
    double sum_us = 0;
    for (size_t i = 0; i < count; i++) {
        sum_us += sorted[i];
    }
    assert_near(number_at(stats, "frames"), count, 0);
    assert_near(number_at(stats, "dropped"), 0, 0);
    assert_near(number_at(stats, "mean_ms"), sum_us / (double)count / 1000, 0.0005);
    const struct {
        const char *key;
        size_t rank;
    } ranks[] = {{"min_ms", 0},
                 {"p50_ms", count / 2},
                 {"p95_ms", count * 95 / 100},
                 {"p99_ms", count * 99 / 100},
                 {"max_ms", count - 1}};
    for (size_t i = 0; i < sizeof ranks / sizeof *ranks; i++) {
        assert_near(number_at(stats, ranks[i].key), sorted[ranks[i].rank] / 1000.0, 1e-9);
    }
}

static game_rig join(const char *url, fw_options options) {
    log_clear();
    options.url = url;
    options.log = log_keep;
    game_rig rig = {.fw = fw_open(&options)};
    fw_frame_at(rig.fw, 0);
    return rig;
}

TEST(known_frames_come_back_exactly_over_ipc_and_tcp) {
    test_daemon daemon = daemon_prepare(NULL);
    daemon_start(&daemon);
    const char *urls[] = {daemon.ipc_url, daemon.tcp_url};
    uint64_t seed = 5;
    for (size_t i = 0; i < 2; i++) {
        game_rig rig = join(urls[i], (fw_options){.close_timeout_ms = PATIENT_MS});
        int frame_us[FRAMES];
        for (size_t frame = 0; frame < FRAMES; frame++) {
            frame_us[frame] = 2000 + (int)random_below(&seed, frame % 40 ? 15000 : 300000);
            rig_frame(&rig, (uint64_t)frame_us[frame]);
        }
        rig_flush(&rig);
        json_t *window = cli_json(&daemon, ARGS("stats", "last", "--window"));
        assert_figures(window, frame_us + FRAMES - WINDOW, WINDOW);
        fw_hud_summary hud;
        assert_true(fw_hud(rig.fw, &hud) && hud.frames == WINDOW);
        assert_near(hud.p99_ms, number_at(window, "p99_ms"), 1e-9);
        fw_close(rig.fw);
        assert_figures(cli_json(&daemon, ARGS("stats", "last")), frame_us, FRAMES);
    }
    daemon_stop(&daemon, SIGTERM);
}

TEST(a_session_starts_before_the_daemon_and_outlives_it) {
    for (int over_tcp = 0; over_tcp < 2; over_tcp++) {
        test_daemon daemon = daemon_prepare(NULL);
        game_rig rig = join(over_tcp ? daemon.tcp_url : daemon.ipc_url, (fw_options){0});
        int frame_us[FRAMES];
        for (int frame = 0; frame < FRAMES; frame++) {
            frame_us[frame] = 1000 + frame;
            rig_frame(&rig, (uint64_t)frame_us[frame]);
            if (frame % 1000 == 300) {
                daemon_start(&daemon);
                rig_flush(&rig);
            } else if (frame % 1000 == 700) {
                fw_flush(rig.fw, (uint32_t)frame / 1000);
                daemon_stop(&daemon, SIGKILL);
            }
        }
        daemon_start(&daemon);
        rig_flush(&rig);
        assert_string_equal(text_at(only_session(&daemon), "state"), "live");
        assert_figures(cli_json(&daemon, ARGS("stats", "last")), frame_us, FRAMES);
        fw_close(rig.fw);
        daemon_stop(&daemon, SIGTERM);
    }
}

TEST(the_console_shows_drops_a_pause_and_the_end) {
    test_daemon daemon = daemon_prepare(NULL);
    game_rig rig =
        join(daemon.ipc_url, (fw_options){.buffer_bytes = 1, .close_timeout_ms = PATIENT_MS});
    for (int frame = 0; frame < FRAMES; frame++) {
        rig_frame(&rig, 1000);
    }
    uint64_t dropped = stats_of(rig.fw).dropped;
    assert_true(dropped > 0);
    daemon_start(&daemon);
    fw_pause(rig.fw);
    rig_flush(&rig);
    assert_string_equal(text_at(only_session(&daemon), "state"), "paused");
    fw_marker(rig.fw, "quit");
    fw_close(rig.fw);
    assert_string_equal(text_at(only_session(&daemon), "state"), "ended");
    json_t *stats = cli_json(&daemon, ARGS("stats", "last"));
    assert_near(number_at(stats, "dropped"), dropped, 0);
    assert_near(number_at(stats, "frames"), FRAMES - dropped, 0);
    daemon_stop(&daemon, SIGTERM);
}

static void expect_admitted(const char *url, fw_options options) {
    game_rig rig = join(url, options);
    rig_frame(&rig, 1000);
    rig_flush(&rig);
    fw_close(rig.fw);
}

static void expect_error(const char *url, fw_options options, const char *message) {
    options.close_timeout_ms = 50;
    game_rig rig = join(url, options);
    rig_frame(&rig, 1000);
    WAIT_UNTIL(log_count(message) > 0);
    assert_false(fw_flush(rig.fw, 50));
    assert_int_equal(stats_of(rig.fw).acknowledged, 0);
    fw_close(rig.fw);
}

TEST(only_the_right_token_is_admitted_and_none_is_logged) {
    test_daemon daemon =
        daemon_prepare(ARGS("--token-file", scratch_file("token", "open-sesame-0123456789\n")));
    daemon_start(&daemon);
    expect_error(daemon.tcp_url, (fw_options){.token = "open-sesame-wrong"}, "refuses frames");
    assert_true(log_count("token") > 0 && log_count("sesame") == 0);
    expect_admitted(formatted("%s?token=open-sesame-0123456789", daemon.tcp_url), (fw_options){0});
    assert_int_equal(log_count("sesame"), 0);
    assert_near(number_at(only_session(&daemon), "frames"), 1, 0);
    daemon_stop(&daemon, SIGTERM);
}

TEST(tls_needs_a_trusted_certificate_for_the_right_host) {
    tls_files own = make_certificate("localhost");
    const char *ours = own.certificate, *other = make_certificate("localhost").certificate;
    int port = free_port();
    const char *by_name = formatted("tls+tcp://localhost:%d", port);
    const char *by_number = formatted("tls+tcp://127.0.0.1:%d", port);
    test_daemon daemon =
        daemon_prepare(ARGS("--listen", by_name, "--tls-cert", ours, "--tls-key", own.key));
    daemon_start(&daemon);
    expect_error(by_name, (fw_options){.ca_file = other}, "cannot verify the certificate");
    expect_error(by_number, (fw_options){.ca_file = ours}, "cannot verify the certificate");
    expect_error(by_name, (fw_options){0}, "FRAMEWATCH_CA_FILE");
    expect_error(by_name, (fw_options){.ca_file = scratch_path("missing")}, "cannot set up TLS");
    setenv("FRAMEWATCH_CA_FILE", ours, 1);
    expect_admitted(by_name, (fw_options){0});
    unsetenv("FRAMEWATCH_CA_FILE");
    assert_near(number_at(only_session(&daemon), "frames"), 1, 0);
    daemon_stop(&daemon, SIGTERM);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_frames_come_back_exactly_over_ipc_and_tcp),
        cmocka_unit_test(a_session_starts_before_the_daemon_and_outlives_it),
        cmocka_unit_test(the_console_shows_drops_a_pause_and_the_end),
        cmocka_unit_test(only_the_right_token_is_admitted_and_none_is_logged),
        cmocka_unit_test(tls_needs_a_trusted_certificate_for_the_right_host),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
