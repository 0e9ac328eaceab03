/* The play in a set of frames: the stretches that lie outside its loading sections. */
#ifndef FRAMEWATCH_PLAY_H
#define FRAMEWATCH_PLAY_H

#include "frames.h"

/* Start with a zeroed one. */
typedef struct {
    frame_range range;          /* may hold no frame; the last has no end */
    const frame_event *loading; /* the section that ends it, or null for the last */
} play_stretch;

/* Moves on to the next stretch, of which there is at least one. False after the last. */
bool frames_next_play(const frames *set, play_stretch *stretch);

#endif
