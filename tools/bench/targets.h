/* The targets that a run has met or missed, gathered from each benchmark's process. */
#ifndef FRAMEWATCH_TARGETS_H
#define FRAMEWATCH_TARGETS_H

#include <stdbool.h>

/* Before the first benchmark is forked. */
void targets_start(void);
/* Prints a figure beside its target. NaN stands for one that could not be measured. */
void target_at_most(const char *what, double figure, double most);
/* Prints them all again, and returns whether each was met. */
bool targets_summarise(void);

#endif
