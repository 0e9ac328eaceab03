/* Each scene of the demo, played live, gets its own diagnosis. */
#include "harness.h"

#include <signal.h>

/* Another program that takes the processor makes real hitches, so a scene gets a few tries. */
enum {
    TRIES = 3,
};

typedef struct {
    const char *scene;
    const char *flag;
    const char *pattern;
    const char *cause;
    bool leaks;
    const char *evidence; /* part of the text */
} expectation;

static const expectation expectations[] = {
    {"coins", NULL, "spikes", "gc", false, "sawtooth"},
    {"coins", "--no-heap", "spikes", "gc", false, "suspected"},
    {"coins", "--frozen-heap", "spikes", "gc", false, "suspected"},
    {"coins-pooled", NULL, "healthy", "none", false, ""},
    {"render", NULL, "sustained", "render", false, "draw_calls"},
    {"render-thread", NULL, "sustained", "render", false, "render_thread"},
    {"logic", NULL, "spikes", "logic", false, "30 frames"},
    {"physics", NULL, "sustained", "physics", false, ""},
    {"leak", NULL, "healthy", "none", true, "Leak"},
    {"healthy", NULL, "healthy", "none", false, ""},
};

static bool is_diagnosed(const test_daemon *daemon, const expectation *expected) {
    run_result run =
        run_program(ARGS(program_path("framewatch-demo"), expected->scene, "--quiet", "--seconds",
                         expected->leaks ? "10" : "6", "--url", daemon->ipc_url, expected->flag),
                    NULL);
    assert_int_equal(run.status, 0);
    json_t *diagnosis = cli_json(daemon, ARGS("diagnose", "last"));
    json_t *leak = json_object_get(cli_json(daemon, ARGS("memory", "last")), "leak");
    const char *text = cli(daemon, ARGS("diagnose", "last")).out;
    bool right = strcmp(text_at(diagnosis, "pattern"), expected->pattern) == 0 &&
                 strcmp(text_at(diagnosis, "cause"), expected->cause) == 0 &&
                 json_is_true(leak) == expected->leaks && strstr(text, expected->evidence);
    if (!right) {
        print_message("%s was diagnosed as:\n%s\n", expected->scene, text);
    }
    return right;
}

TEST(each_scene_gets_its_own_diagnosis) {
    if (SANITIZED) {
        skip(); /* the scenes are sized for the time that plain code takes */
    }
    test_daemon daemon = daemon_prepare(NULL);
    daemon_start(&daemon);
    for (size_t i = 0; i < sizeof expectations / sizeof *expectations; i++) {
        for (int tries = 1; !is_diagnosed(&daemon, &expectations[i]); tries++) {
            require(tries < TRIES);
        }
    }
    daemon_stop(&daemon, SIGTERM);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_scene_gets_its_own_diagnosis),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
