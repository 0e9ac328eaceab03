#include "outside.h"

const char *outside_shell(const char *script) {
    const char *setting =
        "cd \"$1\"; SOURCE=$2; BUILD=$3; export CC=\"$4\" PATH=\"$PATH:${5%/*}\"\n"
        "[ -d game ] || cp -R \"$SOURCE/tests/integration/install/game\" .\n";
    run_result run =
        run_program(ARGS("sh", "-ec", formatted("%s%s", setting, script), "sh", scratch_folder(),
                         source_path(""), BUILD_FOLDER, C_COMPILER, CMAKE),
                    NULL);
    if (run.status != 0) {
        fail_test("%s gave %d:\n%s%s", script, run.status, run.err, run.out);
    }
    return run.out;
}

void outside_needs(const char *programs) {
    const char *missing = outside_shell(
        formatted("for each in %s; do command -v $each >/dev/null || echo $each; done", programs));
    if (missing[0]) {
        print_message("skipped for want of %s", missing);
        exit(77);
    }
}

const char *outside_prefix(void) {
    /* The manifest in the build folder may be that of a real installation, and belong to root. */
    outside_shell(
        "[ -d prefix ] || for part in client daemon tools/cli tools/demo tools/packaging; "
        "do cmake --install \"$BUILD/$part\" --prefix \"$PWD/prefix\"; done");
    return scratch_path("prefix");
}

test_daemon outside_daemon(const char *prefix) {
    test_daemon daemon = daemon_prepare(NULL);
    scratch_file(strrchr(daemon.log, '/') + 1, "");
    daemon.process = process_start(ARGS(formatted("%s/bin/framewatchd", prefix), "--data",
                                        daemon.data, "--console", daemon.console, "--listen",
                                        daemon.tcp_url, "--http", "off"),
                                   daemon.log);
    WAIT_UNTIL(strstr(file_text(daemon.log), "is ready"));
    setenv("FRAMEWATCH_URL", daemon.tcp_url, 1);
    setenv("FRAMEWATCH_CONSOLE", daemon.console, 1);
    setenv("PATH", formatted("%s/bin:%s", prefix, getenv("PATH")), 1);
    return daemon;
}

void outside_expect_diagnosis(const char *script) {
    static int serial;
    const char *tag = formatted("play=%d", ++serial);
    outside_shell(formatted("export FRAMEWATCH_TAGS=%s; %s", tag, script));
    json_t *diagnosis = parsed_json(outside_shell(formatted("framewatch diagnose %s --json", tag)));
    assert_string_equal(text_at(diagnosis, "pattern"), "spikes");
    json_t *stats = parsed_json(outside_shell(formatted("framewatch stats %s --json", tag)));
    assert_near(number_at(stats, "frames"), 300, 0);
    assert_near(number_at(stats, "max_ms"), 50, 0);
}
