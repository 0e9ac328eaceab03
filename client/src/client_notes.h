/* Markers and sections. They wait here until their frame ends, and then join it in the ring. */
#ifndef FRAMEWATCH_CLIENT_NOTES_H
#define FRAMEWATCH_CLIENT_NOTES_H

#include "framewatch.h"
#include "recorder.h"

enum {
    MAX_FRAME_MARKERS = 256,
};

typedef struct {
    char name[WIRE_MAX_NAME_BYTES + 1];
    bool loading;
} frame_section;

typedef struct {
    _Atomic bool written;
    char text[WIRE_MAX_TEXT_BYTES + 1];
} marker_slot;

typedef struct {
    /* Any thread claims a slot, and the frame thread takes them in order. */
    _Atomic uint64_t claimed;
    _Atomic uint64_t taken;
    _Atomic uint64_t dropped;
    marker_slot slots[MAX_FRAME_MARKERS];

    /* The frame thread's. */
    frame_section current;
    frame_section of_open_frame;
    bool begun_in_open_frame;
} note_queue;

/* Writes the open frame's notes at `position` and moves it past them, if the ring has room for them
 * and `words_after`. If it has not, the markers are dropped and the section waits. */
bool fwi_notes_record(fw_client *fw, uint64_t *position, uint64_t words_after);
void fwi_notes_restart_frame(fw_client *fw);

#endif
