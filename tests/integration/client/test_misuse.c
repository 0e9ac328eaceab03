/* Each mistake of a game is logged once, and the frames around it are still right. */
#include "game_rig.h"

static void expect_once(void (*mistake)(fw_client *), const char *message) {
    game_rig rig = rig_play();
    fw_id good = fw_phase(rig.fw, "good");
    for (int frame = 0; frame < 40; frame++) {
        mistake(rig.fw);
        fw_begin(rig.fw, good);
        spin_us(20);
        fw_end(rig.fw, good);
        rig_frame(&rig, 1000000);
        if (frame % 20 == 19) {
            rig_flush(&rig);
        }
    }
    assert_int_equal(log_count(message), 1);
    assert_int_equal(log_count("warning: "), 1);
    assert_contains(stats_of(rig.fw).last_error, message);
    assert_int_equal(fake_heard(rig.daemon)->frames, 40);
    assert_true(fake_value(rig.daemon, "good", 39) >= 18);
    rig_close(&rig);
}

static void end_unopened(fw_client *fw) {
    fw_end(fw, fw_phase(fw, "ai\n"));
}

static void end_outer_first(fw_client *fw) {
    fw_begin(fw, fw_phase(fw, "outer"));
    fw_begin(fw, fw_phase(fw, "inner"));
    fw_end(fw, fw_phase(fw, "outer"));
}

static void never_end(fw_client *fw) {
    fw_begin(fw, fw_phase(fw, "open"));
}

TEST(phases_that_do_not_match) {
    expect_once(end_unopened, "\"ai?\" was ended but was not open");
    expect_once(end_outer_first, "\"inner\" was still open");
    expect_once(never_end, "\"open\" is nested past the limit");
}

static void pass_wrong_ids(fw_client *fw) {
    fw_begin(fw, fw_counter(fw, "count"));
    const fw_id ids[] = {fw_track(fw, "track"), 64, 255, 256, 600, 1000, UINT32_MAX};
    for (size_t i = 0; i < sizeof ids / sizeof *ids; i++) {
        fw_begin(fw, ids[i]);
        fw_end(fw, ids[i]);
        fw_set(fw, ids[i], 1);
        fw_track_add(fw, ids[i] + 1, 1);
        fw_set_role(fw, ids[i], FW_ROLE_OTHER);
    }
}

static void give_wrong_roles(fw_client *fw) {
    fw_set_role(fw, fw_counter(fw, "count"), FW_ROLE_GPU);
    fw_set_role(fw, fw_phase(fw, "good"), FW_ROLE_PAIRS);
    fw_set_role(fw, fw_phase(fw, "good"), (fw_role)99);
}

static void set_wrong_targets(fw_client *fw) {
    fw_target_fps(fw, NAN);
    fw_target_fps(fw, -1);
}

TEST(wrong_ids_roles_and_targets) {
    expect_once(pass_wrong_ids, "\"fw_begin\" got an id of the wrong kind");
    expect_once(give_wrong_roles, "\"count\" cannot take that role");
    expect_once(set_wrong_targets, "\"target_fps\" is ignored");
}

static void give_bad_names(fw_client *fw) {
    assert_int_equal(fw_phase(fw, formatted("%064d", 0)), 0);
    assert_int_equal(fw_counter(fw, ""), 0);
    assert_int_equal(fw_track(fw, NULL), 0);
    fw_tag(fw, NULL, "value");
}

static void give_too_many_names(fw_client *fw) {
    for (int i = 0; i < 70; i++) {
        const char *name = formatted("n%d", i);
        assert_int_equal(fw_track(fw, name) != 0, i < WIRE_MAX_TRACKS);
        assert_int_equal(fw_counter(fw, name) != 0, i < WIRE_MAX_COUNTERS);
        assert_int_equal(fw_phase(fw, name) != 0, i + 1 < WIRE_MAX_PHASES);
        fw_tag(fw, name, "value");
    }
}

static void mark_too_often(fw_client *fw) {
    for (int i = 0; i < 300; i++) {
        fw_marker(fw, "m");
    }
}

TEST(limits_on_names_and_markers) {
    expect_once(give_bad_names, "a name must have 1 to 63 bytes");
    expect_once(give_too_many_names, "\"n32\" is ignored: the limits are");
    expect_once(mark_too_often, "the limit is 256 markers");
}

TEST(long_text_is_cut_between_characters) {
    game_rig rig = rig_play();
    fw_marker(rig.fw, formatted("%0125d\xe2\x82\xac", 0));
    rig_frame(&rig, 1000);
    rig_flush(&rig);
    assert_string_equal(fake_heard(rig.daemon)->markers, formatted("0:%0125d ", 0));
    assert_int_equal(log_count("was cut short"), 1);
    rig_close(&rig);
}

TEST(an_id_of_zero_is_ignored_in_silence) {
    game_rig rig = rig_play();
    fw_begin(rig.fw, 0);
    fw_end(rig.fw, 0);
    fw_set(rig.fw, 0, 1);
    fw_track_add(rig.fw, 0, 1);
    fw_set_role(rig.fw, 0, FW_ROLE_GPU);
    rig_flush(&rig);
    assert_string_equal(stats_of(rig.fw).last_error, "");
    rig_close(&rig);
}

TEST(an_address_that_cannot_work_is_an_error_that_hides_the_token) {
    const char *urls[] = {"localhost?token=secret", "pigeon://loft?tokn=secret",
                          "tcp://127.0.0.1?token=secret"};
    for (size_t i = 0; i < sizeof urls / sizeof *urls; i++) {
        log_clear();
        fw_client *fw = fw_open(&(fw_options){.url = urls[i], .log = log_keep});
        fw_frame(fw);
        fw_frame(fw);
        assert_false(fw_flush(fw, 1));
        fw_close(fw);
        assert_int_equal(log_count("error: cannot use the address"), 1);
        assert_int_equal(log_count("secret"), 0);
    }
}

static const char *token_sent(fw_options options) {
    game_rig rig = rig_open(options);
    rig_flush(&rig);
    const char *token = formatted("%s", fake_heard(rig.daemon)->token);
    rig_close(&rig);
    return token;
}

TEST(a_token_comes_from_the_option_then_the_url_then_the_environment) {
    setenv("FRAMEWATCH_TOKEN", "third", 1);
    assert_string_equal(token_sent((fw_options){.url = "?token=second", .token = "first"}),
                        "first");
    assert_string_equal(token_sent((fw_options){.url = "?x=1&token=se%2Bcond&y"}), "se+cond");
    assert_int_equal(log_count("cond"), 0);
    assert_string_equal(token_sent((fw_options){0}), "third");
    unsetenv("FRAMEWATCH_TOKEN");
    assert_string_equal(token_sent((fw_options){.token = formatted("%0128d", 0)}), "");
    assert_int_equal(log_count("\"token\" is ignored"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(phases_that_do_not_match),
        cmocka_unit_test(wrong_ids_roles_and_targets),
        cmocka_unit_test(limits_on_names_and_markers),
        cmocka_unit_test(long_text_is_cut_between_characters),
        cmocka_unit_test(an_id_of_zero_is_ignored_in_silence),
        cmocka_unit_test(an_address_that_cannot_work_is_an_error_that_hides_the_token),
        cmocka_unit_test(a_token_comes_from_the_option_then_the_url_then_the_environment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
