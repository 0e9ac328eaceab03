/* The C# binding on Mono. The scenes are in csharp/Scenes.cs. */
#include "runtimes.h"

static const char *scenes;

/* Compiles the binding with the files, which are patterns in the source tree. */
static const char *compile(const char *name, const char *flag, const char *files) {
    const char *output = scratch_path(name);
    output_of(ARGS("mcs", "-warnaserror", "-warn:4", "-langversion:7", "-codepage:utf8", flag,
                   formatted("-out:%s", output),
                   source_path("client/bindings/csharp/Framewatch/*.cs"), source_path(files)));
    return output;
}

static const char *compile_scenes(const char *name, const char *flag) {
    return compile(name, flag, "tests/integration/bindings/csharp/*.cs");
}

static const char *play(const char *scene) {
    return output_of(ARGS("mono", scenes, scene));
}

TEST(declarations_agree_with_the_header) {
    assert_agrees_with_header(play("Declarations"));
}

TEST(every_call_reaches_the_daemon) {
    play("EveryCall");
    assert_every_call_arrived();
    assert_ended_with("app=évery,language=csharp", 3);
    assert_true(frame_figure(ask("frames"), 1, "track.worker_ms") >= 1);
}

static void assert_garbage_is_seen(const char *program) {
    const json_t *truth = parsed_json(output_of(ARGS("mono", program, "Garbage")));
    assert_ended_with("last", 300);
    assert_true(number_at(entry(ask("phases"), "phases", "name", "update"), "mean_ms") > 0);
    require(json_array_size(array_at(truth, "collections")) >= 5);
    assert_collections_at(array_at(truth, "collections"), 0);
    assert_true(json_is_false(json_object_get(ask("memory"), "inferred")));
    assert_true(number_at(ask("memory"), "total_pause_ms") > 0);
    double heap_bytes = frame_figure(ask("frames"), 299, "heap_bytes");
    assert_true(heap_bytes >= number_at(truth, "heap_bytes") - 65536);
    /* A loaded machine can make readings so slow that the reserve stands in, as a marker says. */
    if (json_array_size(array_at(ask("timeline"), "markers")) == 0) {
        assert_near(heap_bytes, number_at(truth, "heap_bytes"), 65536);
    }
}

TEST(a_program_has_its_frames_phases_heap_and_real_collections_with_their_pauses) {
    assert_garbage_is_seen(scenes);
    const json_t *frames = ask("frames");
    /* The pause of GC.Collect() lies within the phase that called it. */
    assert_true(frame_figure(frames, 265, "gc_pause_ms") > 0.01);
    assert_true(frame_figure(frames, 265, "gc_pause_ms") <=
                frame_figure(frames, 265, "phase.update_ms"));
    assert_near(frame_figure(frames, 290, "gc_pause_ms"), 0, 0);
}

TEST(pauses_that_the_runtime_does_not_give_are_unknown_and_not_zero) {
    assert_garbage_is_seen(compile_scenes("unity.exe", "-define:UNITY_5_3_OR_NEWER"));
    const json_t *frame = json_array_get(array_at(ask("frames"), "frames"), 265);
    assert_false(json_is_number(json_object_get(frame, "gc_pause_ms")));
}

TEST(a_frame_and_its_scopes_allocate_nothing) {
    play("NoGarbage");
}

TEST(bad_values_from_many_threads_and_dispose_among_them_do_no_harm) {
    /* Freed memory is overwritten, so that a use of it shows. */
    output_of(ARGS("env", "MALLOC_PERTURB_=165", "mono", scenes, "DisposeAmongThreads"));
}

TEST(another_thread_may_time_a_track_but_not_a_phase) {
    play("OtherThread");
    const json_t *frames = ask("frames");
    assert_true(frame_figure(frames, 0, "track.worker_ms") >= 2);
    assert_near(frame_figure(frames, 0, "phase.update_ms"), 0, 0);
}

TEST(without_the_library_calls_do_nothing_and_say_why) {
    /* The library may be installed on this machine. */
    const char *program = scratch_path("alone.exe");
    output_of(ARGS("cp", scenes, program));
    scratch_file(
        "alone.exe.config",
        "<configuration><dllmap dll=\"framewatch\" target=\"libabsent.so\"/></configuration>");
    output_of(ARGS("mono", program, "NoLibrary"));
}

TEST(the_end_of_the_process_closes_a_forgotten_client) {
    play("Forgotten");
    assert_ended_with("app=forgotten", 3);
    output_of(ARGS("env", formatted("FRAMEWATCH_URL=ipc://%s", scratch_path("nobody.sock")), "mono",
                   scenes, "ForgottenWithoutDaemon"));
}

TEST(the_example_runs_and_reads_the_hud) {
    /* With -doc, a public member without a comment is an error. */
    const char *example = compile("coins.exe", formatted("-doc:%s", scratch_path("doc.xml")),
                                  "client/bindings/csharp/Example/*.cs");
    assert_contains(output_of(ARGS("mono", example, "--garbage")), " MB\nsession ");
    assert_ended_with("app=coins", 180);
    assert_true(number_at(ask("memory"), "collection_count") >= 5);
}

static int compile_and_start_daemon(void **state) {
    scenes = compile_scenes("scenes.exe", "-debug");
    return start_daemon(state);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(declarations_agree_with_the_header),
        cmocka_unit_test(every_call_reaches_the_daemon),
        cmocka_unit_test(
            a_program_has_its_frames_phases_heap_and_real_collections_with_their_pauses),
        cmocka_unit_test(pauses_that_the_runtime_does_not_give_are_unknown_and_not_zero),
        cmocka_unit_test(a_frame_and_its_scopes_allocate_nothing),
        cmocka_unit_test(bad_values_from_many_threads_and_dispose_among_them_do_no_harm),
        cmocka_unit_test(another_thread_may_time_a_track_but_not_a_phase),
        cmocka_unit_test(without_the_library_calls_do_nothing_and_say_why),
        cmocka_unit_test(the_end_of_the_process_closes_a_forgotten_client),
        cmocka_unit_test(the_example_runs_and_reads_the_hud),
    };
    skip_all_without(ARGS("mono", "mcs"));
    return cmocka_run_group_tests(tests, compile_and_start_daemon, stop_daemon);
}
