/* What the sender sees of the game each time it looks. Everything that it then does rests on that
 * one consistent view. */
#ifndef FRAMEWATCH_GAME_WATCH_H
#define FRAMEWATCH_GAME_WATCH_H

#include "batcher.h"

/* The sender looks this often, which at the usual interval is once a batch. */
#define LOOK_NS (WIRE_DEFAULT_INTERVAL_MS * NS_PER_MS)

enum {
    CROWDED_SHARE =
        4, /* a ring this full, as one part in so many, does not wait for the interval */
};

typedef struct {
    clock_reading now;
    ring_view ring;
    bool paused;
    bool loading;
    bool hung;
    uint64_t open_ns; /* the age of the open frame */
    uint64_t look_ns; /* how soon to look again: under LOOK_NS while the ring fills fast */
    uint64_t flushes_asked;
    uint64_t close_deadline_ns;
    uint64_t revision; /* of the session's description */
    int64_t start_unix_us;

    tick_rate rate;
    uint64_t progress_ns; /* the open frame began after this */
    uint64_t dropped;
    bool overflowing; /* frames are being dropped, and the log has said so */
    bool started;
} game_watch;

/* In fw_open, so that the clock's rate is measured from before the first frame. */
game_watch fwi_watch_start(fw_client *fw, host_samples *samples);
/* The first look waits until that rate is known, which takes a millisecond. */
void fwi_watch_look(game_watch *game, fw_client *fw);

static inline uint64_t least(uint64_t one, uint64_t other) {
    return one < other ? one : other;
}

static inline uint64_t most(uint64_t one, uint64_t other) {
    return one > other ? one : other;
}

#endif
