#include "sampled_file.h"
#include "session_stream.h"

static test_daemon served;

static int start_daemon(void **state) {
    served = daemon_prepare(NULL);
    daemon_start(&served);
    *state = &served;
    return 0;
}

static json_t *calls_of(const char *spelling, const char *frame) {
    return array_at(cli_json(&served, frame ? ARGS("stacks", spelling, "--frame", frame)
                                            : ARGS("stacks", spelling)),
                    "calls");
}

/* It has more sampled frames than one batch may, and late samples, some after its last frame. */
TEST(stacks_survive_an_import) {
    sampled_game game = stalling_game("load", 40, 12000);
    add_frames(&game.set, 3, 50000);
    frame_samples late = {0};
    game_add_sample(&late, &(game_step){.calls = "lua!update>lua!find_path", 40}, 4);
    frames_add_samples(&game.set, 12002, 12001, &late);
    frames_add_samples(&game.set, 12002, 12000, &late);
    frames_add_samples(&game.set, 12003, 12002, &late);
    frame_samples_free(&late);
    const char *file = save_game(game, "long.fws");
    const char *copy = formatted("%.0f", number_at(cli_json(&served, ARGS("import", file)), "id"));
    const char *const FRAMES[] = {"29", "11999", "12000", "12001", "12002", NULL};
    for (size_t i = 0; i < sizeof FRAMES / sizeof *FRAMES; i++) {
        assert_true(number_at(json_array_get(calls_of(file, FRAMES[i]), 0), "ms") > 30 ||
                    !FRAMES[i]);
        assert_true(json_equal(calls_of(copy, FRAMES[i]), calls_of(file, FRAMES[i])));
    }
}

static bool take_bytes(void *context, void *bytes, size_t length, fault *error) {
    (void)error;
    buffer *stream = context;
    require(length <= stream->length);
    memcpy(bytes, stream->bytes, length);
    buffer_consume(stream, length);
    return true;
}

TEST(only_version_1_of_the_session_file_leaves_stacks_out) {
    sampled_game game = stalling_game("load", 40, 60);
    source_info info = {0};
    const frame_event *sampled = game.set.events[EVENT_SAMPLES].items;
    buffer_add(&info.hang_samples, sampled->payload, sampled->payload_bytes);
    for (format_version version = FORMAT_V1; version <= FORMAT_NEWEST; version++) {
        buffer stream = {0};
        session_stream_begin(&info, version, &stream);
        session_stream_add(&game.set, version, &stream);
        session_stream_end(&stream);
        fault error;
        frames back = {0};
        source *opened = session_stream_read(take_bytes, &stream, &error);
        require(opened && source_load(opened, ALL_FRAMES, &back, &error));
        assert_int_equal(back.count, 60);
        assert_int_equal(back.events[EVENT_SAMPLES].count > 0, version > FORMAT_V1);
        assert_int_equal(opened->info.hang_samples.length > 0, version > FORMAT_V1);
        frames_free(&back);
        source_close(opened);
        buffer_free(&stream);
    }
    source_info_free(&info);
    frames_free(&game.set);
}

TEST(compare_names_the_function_that_grew) {
    const char *base = save_game(stalling_game("load", 0, 1800), "base.fws");
    const char *changed = save_game(stalling_game("load", 45, 1800), "new.fws");
    json_t *grown =
        array_at(parsed_json(cli(NULL, ARGS("compare", base, changed, "--json")).out), "functions");
    assert_int_equal(json_array_size(grown), 1);
    assert_string_equal(text_at(json_array_get(grown, 0), "function"), "load");
    assert_near(number_at(json_array_get(grown, 0), "growth_ms"), 1.5, 0.1);
    assert_contains(cli(NULL, ARGS("compare", base, changed)).out, "load (src/game.c:212)");
    assert_null(strstr(cli(NULL, ARGS("compare", changed, base)).out, "Functions that grew"));
}

TEST(collapsed_stacks_have_a_line_each_and_names_stay_text) {
    const char *file = save_game(stalling_game("a;b\n\x1b[2J", 40, 300), "odd.fws");
    const char *text = cli(NULL, ARGS("export", file, "--format", "collapsed")).out;
    static const char STALL[] = "main;update;a:b\\x0a\\x1b[2J;read ";
    assert_contains(text, "main;update;animate ");
    assert_contains(text, STALL);
    assert_near(strtod(strstr(text, STALL) + strlen(STALL), NULL), 10 * 40000, 20000);
    static const char *const COMMANDS[] = {"diagnose", "hitches", "stacks"};
    for (size_t i = 0; i < sizeof COMMANDS / sizeof *COMMANDS; i++) {
        text = cli(NULL, ARGS(COMMANDS[i], file)).out;
        assert_contains(text, "a;b\\x0a\\x1b[2J");
        assert_null(strchr(text, '\x1b'));
    }
}

TEST(frames_without_stacks_are_not_exported_as_stacks) {
    const char *file = scratch_file("plain.csv", "frame_ms\n16\n17\n");
    run_result result = cli(NULL, ARGS("export", file, "--format", "collapsed"));
    assert_int_equal(result.status, 2);
    assert_contains(result.err, "no stacks");
    assert_int_equal(cli(NULL, ARGS("stacks", file)).status, 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stacks_survive_an_import),
        cmocka_unit_test(only_version_1_of_the_session_file_leaves_stacks_out),
        cmocka_unit_test(compare_names_the_function_that_grew),
        cmocka_unit_test(collapsed_stacks_have_a_line_each_and_names_stay_text),
        cmocka_unit_test(frames_without_stacks_are_not_exported_as_stacks),
    };
    return cmocka_run_group_tests(tests, start_daemon, daemon_teardown);
}
