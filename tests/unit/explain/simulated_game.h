/* A seeded game loop, whose true story a test knows. One fault can be played under each way of
 * keeping time, and recorded in each way that games record. */
#ifndef FRAMEWATCH_SIMULATED_GAME_H
#define FRAMEWATCH_SIMULATED_GAME_H

#include "check.h"
#include "diagnosis.h"

typedef enum {
    BY_VSYNC,    /* a frame ends at the next refresh, and its timestamps jitter */
    BY_LIMITER,  /* it sleeps for the rest of its budget, and a little more */
    BY_SCHEDULE, /* it sleeps until a fixed time, and hurries after a stall */
    BY_POLLING,  /* it looks at the clock every 0.6 budgets, as Minetest does */
    BY_NOTHING,
    TIMEKEEPING_COUNT,
} timekeeping;

typedef enum {
    WITH_WAIT_PHASE, /* update, physics, render and present */
    WITH_BUSY_TIME,  /* the first three, and busy time */
    WITH_WORK_PHASES,
    WITH_WAIT_IN_RENDER,
    WITH_TIMES_ALONE,
    RECORDING_COUNT,
} recording;

/* One frame, for a fault to change. Work is in budgets. */
typedef struct {
    size_t row;
    double progress; /* from 0 to 1 */
    double time_us;
    double previous_budgets; /* how long the frame before took */
    uint64_t *seed;

    double update, physics, render;
    double period; /* that the loop is held to */
    double entities, draw_calls, physics_steps;
} simulated_frame;

typedef struct {
    uint64_t seed;
    timekeeping keeps;
    recording records;
    void (*fault)(simulated_frame *frame); /* or null */

    /* Set by game_play(). The rate, the length and the noise follow from the seed. */
    double budget_us;
    size_t overruns; /* frames whose work did not fit their period */
    frames set;
    causes study;
    diagnosis told;
} simulated_game;

void game_play(simulated_game *game);
void game_end(simulated_game *game);

/* The names of its signs, each followed by a space. */
phrase game_signs(const simulated_game *game);

/* Fails with the game's settings and its diagnosis. */
#define expect_of(game, condition) game_expect(game, condition, #condition)
void game_expect(const simulated_game *game, bool holds, const char *condition);

#endif
