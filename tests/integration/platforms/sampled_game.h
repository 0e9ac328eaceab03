/* The stack samples that a daemon stored from game/windows_stalls.c. addr2line names them, so
 * nothing here rests on the daemon's own names. */
#ifndef FRAMEWATCH_SAMPLED_GAME_H
#define FRAMEWATCH_SAMPLED_GAME_H

#include "foreign_game.h"
#include "frame_samples.h"

/* Plays the game to its end, and forgets the samples of any before it. */
void sample_game(const test_daemon *daemon, const char *command);

/* Fails unless, in the frames of that scene, most of the stall has that state and a stack that
 * holds the text. A stack is written from the outside in, as "main>think>ntdll.dll>". A call
 * outside the game stands as its file, and unknown code as "?". A caller that is a guess has a "~"
 * before it.
 */
void expect_mostly(const char *scene, sample_state state, const char *text);
/* The most CPU time that the client read for a frame of that scene. */
double scene_cpu_ms(json_t *hitches, const char *scene);
/* Fails unless `hitches` gives most frames of that scene this culprit, in this source file. */
void expect_culprit(json_t *hitches, const char *scene, const char *function, const char *file);

#endif
