/* Each scene of the demo, played live, gets its own diagnosis. */
#include "harness.h"

#include <signal.h>
#include <stdio.h>

/* A hypervisor that takes the processor makes hitches that no sample shows, so a scene gets a few
 * tries. */
enum {
    TRIES = 3,
};

typedef struct {
    const char *scene;
    const char *flag;
    const char *frames;
    const char *pattern;
    const char *cause;
    bool leaks;
    const char *evidence; /* part of the text */
} expectation;

static const expectation expectations[] = {
    {"coins", NULL, "1000", "spikes", "gc", false, "sawtooth"},
    {"coins", "--no-heap", "1000", "spikes", "gc", false, "suspected"},
    {"coins", "--frozen-heap", "1000", "spikes", "gc", false, "suspected"},
    {"coins-pooled", NULL, "1000", "healthy", "none", false, ""},
    {"render", NULL, "120", "sustained", "render", false, "draw_calls"},
    {"render-thread", NULL, "120", "sustained", "render", false, "render_thread"},
    {"logic", NULL, "600", "spikes", "logic", false, "30 frames"},
    {"physics", NULL, "120", "sustained", "physics", false, ""},
    {"leak", NULL, "2000", "healthy", "none", true, "Leak"},
    {"healthy", NULL, "1000", "healthy", "none", false, ""},
    {"server", NULL, "60", "healthy", "none", false, "Busy"},
};

static double frames_of(const json_t *diagnosis, const char *cause) {
    json_t *findings = array_at(diagnosis, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++) {
        if (strcmp(text_at(json_array_get(findings, i), "cause"), cause) == 0) {
            return number_at(json_array_get(findings, i), "frames");
        }
    }
    return 0;
}

/* On a busy machine, the slow frames that were not starved must earn the same verdict. A
 * frame's wait is an estimate, so one in a hundred that were starved may pass for the game's. */
static bool has_verdict(const test_daemon *daemon, const json_t *diagnosis,
                        const expectation *expected) {
    double starved = frames_of(diagnosis, "starved");
    if (starved == 0) {
        return strcmp(text_at(diagnosis, "pattern"), expected->pattern) == 0 &&
               strcmp(text_at(diagnosis, "cause"), expected->cause) == 0;
    }
    json_t *hitches = cli_json(daemon, ARGS("hitches", "last"));
    json_t *by_cause = json_object_get(hitches, "by_cause");
    double strays = floor(starved / 100);
    double own = number_at(diagnosis, "slow_frames") - starved - strays;
    double share = own / number_at(diagnosis, "frames");
    const char *pattern = share > 0.5    ? "sustained"
                          : share > 0.05 ? "intermittent"
                          : number_at(hitches, "count") > number_at(by_cause, "starved") + strays
                              ? "spikes"
                              : "healthy";
    return strcmp(pattern, expected->pattern) == 0 &&
           (strcmp(pattern, "healthy") == 0 || frames_of(diagnosis, expected->cause) > 0.75 * own);
}

static bool is_diagnosed(const test_daemon *daemon, const expectation *expected) {
    run_result run =
        run_program(ARGS(program_path("framewatch-demo"), expected->scene, "--quiet", "--frames",
                         expected->frames, "--url", daemon->ipc_url, expected->flag),
                    NULL);
    assert_int_equal(run.status, 0);
    json_t *diagnosis = cli_json(daemon, ARGS("diagnose", "last"));
    json_t *leak = json_object_get(cli_json(daemon, ARGS("memory", "last")), "leak");
    const char *text = cli(daemon, ARGS("diagnose", "last")).out;
    bool right = has_verdict(daemon, diagnosis, expected) &&
                 json_is_true(leak) == expected->leaks && strstr(text, expected->evidence);
    if (!right) {
        printf("%s was diagnosed as:\n%s\n", expected->scene, text);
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
