/* The game's objects, which live on the Boehm collector's heap. */
#ifndef FRAMEWATCH_DEMO_OBJECTS_H
#define FRAMEWATCH_DEMO_OBJECTS_H

#include <framewatch.h>

typedef enum {
    HEAP_REPORTED, /* with the collector's own pauses */
    HEAP_LEFT_OUT, /* as in Safari and Firefox */
    HEAP_FROZEN,   /* as in Chrome on a phone */
} heap_reporting;

/* Loads a level large enough that a collection takes at least `pause_ms`. */
void objects_load(double pause_ms, bool pool_particles);

/* Each of these is part of one frame's update. */
void objects_handle_input(void);
void objects_collect_coins(void);
void objects_keep_replay(void);

/* Tells framewatch what has happened on the heap since the last call. */
void objects_report(fw_client *fw, heap_reporting reporting);

#endif
