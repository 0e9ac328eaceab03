/* What is kept of a running session's frames: its window, and its share in the fleet's totals. */
#ifndef FRAMEWATCH_SESSION_RECORD_H
#define FRAMEWATCH_SESSION_RECORD_H

#include "fleet.h"

/* A zeroed one is empty. */
typedef struct {
    source_info info;
    int64_t revision;
    frame_window window;
    fleet_group *group;    /* null for an import, and until it is described */
    int64_t explained_end; /* the frames from here on have not been through fleet_explain() */
} session_record;

void record_describe(session_record *self, const source_info *info, fleet *all, size_t most_groups,
                     int64_t now_us);
/* Takes in the new frames of a stored delivery. */
void record_add(session_record *self, const delivery *stored);
void record_close(session_record *self, int64_t now_us);

#endif
