/* Plants stalls of the shortest lengths that must be named, in an optimised game at 60 FPS, and
 * asks the daemon for each frame's culprit. A stall comes first in its frame, so one of 15 ms is
 * over before the budget is. Then a steady function works for 8 ms, which in all outweighs the
 * stalls. */
#include "bench.h"
#include "planted_game.h"

#include <dlfcn.h>
#include <framewatch.h>

enum {
    ROUNDS = 20,
    USUAL_FRAMES = 11, /* before each stall */
    STEADY_US = 8000,
    COMPUTING_US = 15000,
    BLOCKED_US = 30000,
};

static const char *const FUNCTIONS[STALL_KINDS] = {STALL_FUNCTION_NAMES};

/* Returns how many waits were cut short. */
static int play(const char *path, const char *url, uint64_t frames[ROUNDS][STALL_KINDS]) {
    void *library = dlopen(path, RTLD_NOW);
    void *found = library ? dlsym(library, "play_frame") : NULL;
    play_frame_call *game;
    require(found);
    memcpy(&game, &found, sizeof game);
    fw_client *fw = fw_open(&(fw_options){.url = url, .target_fps = 60, .stacks = true});
    int cut_short = 0;
    for (size_t round = 0; round < ROUNDS; round++) {
        for (stall_kind kind = STALL_COMPUTE; kind < STALL_KINDS; kind++) {
            for (int left = USUAL_FRAMES; left >= 0; left--) {
                double start_ns = clock_ns(CLOCK_MONOTONIC);
                fw_frame(fw);
                frames[round][kind] = fw_frame_number(fw);
                cut_short += game(&(frame_plan){left ? STALL_NONE : kind,
                                                kind == STALL_COMPUTE ? COMPUTING_US : BLOCKED_US,
                                                STEADY_US});
                sleep_until_ns(start_ns + 1e9 / 60);
            }
        }
    }
    fw_frame(fw);
    fw_close(fw);
    return cut_short;
}

static const char *culprit_of(const test_daemon *daemon, uint64_t frame) {
    run_result answer = cli(daemon, ARGS("stacks", "last", "--json", "--frame",
                                         formatted("%llu", (unsigned long long)frame)));
    json_t *culprit = answer.status ? NULL : json_object_get(parsed_json(answer.out), "culprit");
    return json_string_value(json_object_get(culprit, "function"));
}

static void score(const char *build, const char *path) {
    static uint64_t frames[ROUNDS][STALL_KINDS];
    test_daemon daemon = daemon_prepare(NULL);
    daemon_start(&daemon);
    int cut_short = play(path, daemon.tcp_url, frames), missed = 0;
    WAIT_UNTIL(!strstr(cli(&daemon, ARGS("stacks", "last")).out, "+0x"));
    for (stall_kind kind = STALL_COMPUTE; kind < STALL_KINDS; kind++) {
        int right = 0, unnamed = 0;
        for (size_t round = 0; round < ROUNDS; round++) {
            const char *function = culprit_of(&daemon, frames[round][kind]);
            unnamed += !function;
            right += function && strcmp(function, FUNCTIONS[kind]) == 0;
        }
        printf("%s, %-14s %d right, %d unnamed, %d wrong\n", build, FUNCTIONS[kind], right, unnamed,
               ROUNDS - right - unnamed);
        missed += ROUNDS - right;
    }
    daemon_stop(&daemon, SIGTERM);
    target_at_most(formatted("%s: stalls without the right culprit, %%", build),
                   100.0 * missed / (ROUNDS * (STALL_KINDS - 1)), 5);
    target_at_most(formatted("%s: waits cut short", build), cut_short, 0);
}

void bench_culprits(void) {
    score("no frame pointers", GAME_WITHOUT_FP);
    score("frame pointers", GAME_WITH_FP);
}
