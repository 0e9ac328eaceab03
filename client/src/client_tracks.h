/* Times from other threads. Each frame's times gather in buckets for as long as they may still
 * come, and then the frame thread moves them into that frame's record. */
#ifndef FRAMEWATCH_CLIENT_TRACKS_H
#define FRAMEWATCH_CLIENT_TRACKS_H

#include "framewatch.h"
#include "recorder.h"

enum {
    TRACK_LATE_FRAMES = 8,
    TRACK_BUCKETS = 16, /* a power of two with room for the open frame and the late ones */
};

typedef struct {
    alignas(CACHE_LINE_BYTES) _Atomic uint64_t buckets[WIRE_MAX_TRACKS][TRACK_BUCKETS];
    _Atomic bool comes_late[WIRE_MAX_TRACKS];
    _Atomic uint64_t sent_frames; /* a time for a frame below this is too late, whatever its age */
    _Atomic uint64_t dropped;
    uint64_t record_places[TRACK_BUCKETS]; /* the frame thread's: a position plus 1, or 0 */
} track_table;

/* Before the track's name is published. */
void fwi_tracks_prepare(fw_client *fw, unsigned index);

/* On the frame thread. `position` is that of the open frame's record, if it was `recorded`. */
void fwi_tracks_finish_frame(fw_client *fw, bool recorded, uint64_t position);
void fwi_tracks_restart_frame(fw_client *fw);

/* On the sender: a track's time so far in a finished frame, or UNKNOWN_VALUE. */
uint64_t fwi_track_ns(fw_client *fw, const frame_record *record, unsigned index);

#endif
