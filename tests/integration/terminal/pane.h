/* A real terminal for a test: one pane of a private tmux. */
#ifndef FRAMEWATCH_PANE_H
#define FRAMEWATCH_PANE_H

#include "harness.h"

#include <stdbool.h>

/* Runs tmux, which must succeed, and returns its output. */
#define TMUX(...) pane_tmux(ARGS(__VA_ARGS__))
const char *pane_tmux(const char *const *arguments);

/* Runs a shell's command line at 80x24, in a UTF-8 locale, with `framewatch` set to ask `daemon`.
 * Then the pane shows "status N", and "modes kept" if the terminal is as it was. */
void pane_open(const test_daemon *daemon, const char *line);
/* A cmocka teardown. */
int pane_close(void **state);

const char *pane_text(void);
bool pane_shows(const char *text);
bool pane_has_colour(void);

#endif
