/* A client, and which thread may touch each part of it. */
#ifndef FRAMEWATCH_CLIENT_H
#define FRAMEWATCH_CLIENT_H

#include "client_hud.h"
#include "client_log.h"
#include "client_names.h"
#include "client_notes.h"
#include "client_settings.h"
#include "client_tracks.h"
#include "framewatch.h"
#include "recorder.h"
#include "tick_clock.h"

/* What the game's threads and the sender tell each other. */
typedef struct {
    bool wake; /* the sender has something to look at */
    uint64_t flushes_asked;
    uint64_t flushes_done;
    uint64_t flushes_refused;
    uint64_t resumed_ns;
    uint64_t close_deadline_ns; /* 0 until fw_close */
    bool finished;              /* the sender has let go of the client */
    bool abandoned;             /* fw_close has returned, so the sender frees the client */
    bool silenced;              /* the log callback may not start again */
    bool in_log_callback;
    bool error_stands;     /* nothing has been logged since stats.last_error */
    fw_client_stats stats; /* the sender's share of each figure */
} client_control;

struct fw_client {
    /* Lock-free. */
    frame_recorder recorder;
    track_table tracks;
    note_queue notes;
    misuse_log misuses;
    hud_board hud;

    /* Under the monitor. */
    fwi_monitor *monitor;
    name_table names;
    client_control control;

    /* Fixed by fw_open. */
    client_settings settings;
    struct sender *sender;
    fwi_thread *thread;
    void *allocation;
};

/* A 32-bit ABI may align these fields to 4 bytes, where an atomic access would tear or trap. */
_Static_assert(offsetof(fw_client, recorder.open) == 0 && offsetof(fw_open_frame, allocs) == 24 &&
                   offsetof(fw_open_frame, phase_ticks) == 64 && sizeof(fw_open_frame) == 1152,
               "the open frame must have one layout everywhere");

/* A forked child has no sender, and its copy of the lock may be held for ever. The calls made in a
 * frame need not ask, because they only write to memory that nothing there reads. */
static inline bool client_is_usable(const fw_client *fw) {
    return fw && !fwi_forked();
}

/* Whether the id names something of this kind. If not, and it is not 0, `call` is misused. */
ALWAYS_INLINE bool check_id(fw_client *fw, name_kind kind, fw_id id, const char *call) {
    bool valid = kind < KIND_COUNT && index_of(kind, id) < name_count(&fw->recorder, kind);
    if (RARELY(!valid && id != 0)) {
        fwi_misuse(fw, MISUSE_WRONG_ID, call);
    }
    return valid;
}

/* With the lock held. */
static inline void client_wake_sender(fw_client *fw) {
    fw->control.wake = true;
    fwi_notify_all(fw->monitor);
}

void fwi_frame_init(frame_recorder *recorder);
void fwi_client_free(fw_client *fw);

#endif
