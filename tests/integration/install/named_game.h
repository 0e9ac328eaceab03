/* A session under a name of the test's choosing. */
#ifndef FRAMEWATCH_NAMED_GAME_H
#define FRAMEWATCH_NAMED_GAME_H

#include "harness.h"

void named_game_play(const test_daemon *daemon, const char *app);

#endif
