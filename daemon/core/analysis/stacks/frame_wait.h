/* Finds the samples in which a game was only waiting for its next frame. */
#ifndef FRAMEWATCH_FRAME_WAIT_H
#define FRAMEWATCH_FRAME_WAIT_H

#include "stack_study.h"

/* Sets `is_wait` in every sample. It needs the study's usual frames. */
void frame_wait_mark(stack_study *study);

#endif
