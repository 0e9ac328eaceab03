/* A frame's work with a stall planted in it. The tests load it as a library, so that dladdr can
 * name its functions. The calls are
 *
 *     play_frame > update_world > think > stall_NAME
 *                > steady_work */
#ifndef FRAMEWATCH_PLANTED_GAME_H
#define FRAMEWATCH_PLANTED_GAME_H

typedef enum {
    STALL_NONE,
    STALL_COMPUTE,
    STALL_FAULTS,
    STALL_SLEEP,
    STALL_POLL,
    STALL_LOCK,
    STALL_PIPE,
    STALL_KINDS,
} stall_kind;

typedef struct {
    stall_kind stall;
    long stall_us;
    long steady_us; /* of CPU time, after the stall */
} frame_plan;

/* Returns how many of its waits were cut short. */
typedef int play_frame_call(const frame_plan *plan);

#endif
