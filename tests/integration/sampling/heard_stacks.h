/* A game with stacks on, and the samples that its fake daemon has heard. */
#ifndef FRAMEWATCH_HEARD_STACKS_H
#define FRAMEWATCH_HEARD_STACKS_H

#include "game_rig.h"
#include "planted_game.h"

enum {
    ANY_FRAME = -1,
    OPEN_FRAME = -2,
    ANY_STATE = -1,
};

extern const char *const STALL_FUNCTIONS[STALL_KINDS];
extern const sample_state STALL_STATES[STALL_KINDS];

/* Forgets what was heard before, and listens to this daemon. */
void hear_stacks(fake_daemon *daemon);
/* Returns once the frame thread is being sampled, with a frame open. */
game_rig open_sampled(fw_options options);
/* GAME_WITH_FP or GAME_WITHOUT_FP. It stays loaded. */
play_frame_call *load_game(const char *path);
/* Plays it as a frame of its own, in which no wait may be cut short. Returns the frame's number. */
int64_t play(fw_client *fw, play_frame_call *game, frame_plan plan);
/* Runs a program with stacks on and a daemon of its own. It must succeed. Returns its output. */
const char *run_sampled(const char *const *command);

typedef struct {
    int64_t count;
    int64_t weight_us;
} sample_total;

/* Of the samples whose stack holds this shell pattern. A stack is written from the outside in, as
 * "main>think>libc.so.6>". A function that dladdr cannot name stands as its file, and unknown code
 * as "?". A caller that is a guess has a "~" before it. The phase comes first, as "(update)". A
 * script's call is "plan(ai.lua:12)". */
sample_total heard(int64_t frame, int state, const char *text);
/* At least three. */
void expect_heard(int64_t frame, int state, const char *text);
bool was_kept(int64_t frame);
/* For a failure's message. */
void print_heard(int64_t frame);

#endif
