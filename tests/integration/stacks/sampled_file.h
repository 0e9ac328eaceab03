/* Session files of a made-up game with stacks. */
#ifndef FRAMEWATCH_SAMPLED_FILE_H
#define FRAMEWATCH_SAMPLED_FILE_H

#include "sampled_game.h"

/* 6 ms in `animate`, and in every 30th frame `stall_ms` in the function `stall`, at line 212. */
sampled_game stalling_game(const char *stall, double stall_ms, int frame_count);
/* Writes a scratch file and returns its path. It frees the game. */
const char *save_game(sampled_game game, const char *name);

#endif
