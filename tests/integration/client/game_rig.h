/* A client joined to a fake daemon, with its log kept and a clock that the test moves. */
#ifndef FRAMEWATCH_GAME_RIG_H
#define FRAMEWATCH_GAME_RIG_H

#include "fake_daemon.h"
#include "framewatch.h"

enum {
    PATIENT_MS = 60000, /* for a flush that must succeed */
};

typedef struct {
    fake_daemon *daemon;
    fw_client *fw;
    uint64_t clock_ns;
} game_rig;

/* The daemon is not started. The rig empties the log, and puts its own URL before options.url. */
game_rig rig_open_alone(fw_options options);
game_rig rig_open(fw_options options);
/* The same, with frame 0 open on the rig's clock. */
game_rig rig_play(void);
void rig_frame(game_rig *rig, uint64_t duration_us);
void rig_flush(game_rig *rig);
void rig_close(game_rig *rig);

fw_client_stats stats_of(fw_client *fw);

/* An fw_log_callback, and how many of its messages have held this text. */
void log_keep(void *user, fw_log_level level, const char *message);
int log_count(const char *text);
void log_clear(void);

/* Works until the monotonic clock has moved on this far. */
void spin_us(uint64_t duration_us);

#endif
