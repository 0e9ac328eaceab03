/* What must hold of game/game.c on every platform. `command` starts it, through any emulator. */
#ifndef FRAMEWATCH_FOREIGN_GAME_H
#define FRAMEWATCH_FOREIGN_GAME_H

#include "cross_build.h"

/* The daemon is killed half way. `app` is the name that the session must have. */
void expect_known_frames(const char *command, const char *app);
void expect_clocks_agree(const char *command);
/* For a native game. */
long threads_while_connected(const char *command);

#endif
