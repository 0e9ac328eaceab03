/* The stack samples that a daemon stored from game/windows_stalls.c. addr2line names them, so
 * nothing here rests on the daemon's own names. */
#ifndef FRAMEWATCH_SAMPLED_GAME_H
#define FRAMEWATCH_SAMPLED_GAME_H

#include "foreign_game.h"
#include "frame_samples.h"

/* Plays the game to its end, and forgets the samples of any before it. */
void sample_game(const test_daemon *daemon, const char *command);

/* Fails unless, in the frames of that scene, most of the time has that state and a stack that holds
 * the text. A stack is written from the outside in, as "main>think>ntdll.dll>". A call outside the
 * game stands as its file, and unknown code as "?". A caller that is a guess has a "~" before it.
 */
void expect_mostly(const char *scene, sample_state state, const char *text);

#endif
