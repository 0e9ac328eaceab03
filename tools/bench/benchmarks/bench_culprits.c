/* Plays planted/main.c in each shape of loop, built with and without frame pointers, and counts the
 * stalls for which `hitches` names the right function. */
#include "bench.h"

#include "alloc.h"

static const char *const SHAPES[] = {"free", "limiter, no phases", "vsync, idle phase",
                                     "vsync, no phases"};

typedef struct {
    double stalls, right, misnamed, innocents, cut_short;
} score;

static const char *culprit_in(const json_t *hitch) {
    const json_t *named = json_object_get(hitch, "culprit");
    const char *function = json_string_value(json_object_get(named, "function"));
    return function ? function : json_is_object(named) ? "an address" : NULL;
}

static void score_game(const test_daemon *daemon, const char *program, const char *shape,
                       score *total) {
    run_result played = run_program(ARGS(program_path(program), daemon->ipc_url, shape), NULL);
    total->cut_short += played.status;
    json_t *hitches = array_at(
               cli_json(daemon, ARGS("hitches", "last", "--over", "19", "--limit", "2000")),
               "hitches"),
           *hitch;
    const char *truth = formatted("\n%s", played.out);
    size_t index, right = 0, stalls = 0;
    for (const char *at = played.out; *at; at++) {
        stalls += *at == '\n';
    }
    json_array_foreach(hitches, index, hitch) {
        double frame = number_at(hitch, "frame");
        const char *named = culprit_in(hitch),
                   *planted = strstr(truth, formatted("\n%.0f ", frame));
        if (named && strstr(truth, formatted("\n%.0f %s\n", frame, named))) {
            right++;
        } else if (planted || named) {
            *(planted ? &total->misnamed : &total->innocents) += named != NULL;
            const char *line = planted ? planted + 1 : formatted("%.0f, healthy\n", frame);
            printf("  frame %.*s: %s\n", (int)strcspn(line, "\n"), line,
                   text_at(hitch, "evidence"));
        }
    }
    printf("%s: %zu of %zu right\n", shape, right, stalls);
    total->stalls += (double)stalls;
    total->right += (double)right;
}

void bench_culprits(void) {
    static const char *const BUILDS[][2] = {{"framewatch-planted-fp", "with frame pointers"},
                                            {"framewatch-planted-nofp", "without frame pointers"}};
    test_daemon daemon = daemon_prepare(NULL);
    daemon_start(&daemon);
    for (size_t build = 0; build < COUNT_OF(BUILDS); build++) {
        const char *title = BUILDS[build][1];
        score total = {0};
        printf("-- %s\n", title);
        for (size_t i = 0; i < COUNT_OF(SHAPES); i++) {
            score_game(&daemon, BUILDS[build][0], SHAPES[i], &total);
        }
        printf("stalls given another function: %.0f; healthy frames given one: %.0f\n",
               total.misnamed, total.innocents);
        target_at_most(formatted("%s: stalls without the right culprit, %%", title),
                       100 * (1 - total.right / total.stalls), 5);
        target_at_most(formatted("%s: waits that were cut short", title), total.cut_short, 0);
    }
    daemon_stop(&daemon, SIGTERM);
}
