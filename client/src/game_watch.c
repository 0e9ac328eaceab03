#include "game_watch.h"

#define HANG_NS (2 * NS_PER_S)
#define QUICKEST_LOOK_NS (2 * NS_PER_MS)

game_watch fwi_watch_start(fw_client *fw, host_samples *samples) {
    tick_rate rate = fwi_rate_start(fw->recorder.use_counter);
    return (game_watch){.now = rate.anchor,
                        .ring.samples = samples,
                        .rate = rate,
                        .progress_ns = rate.anchor.ns,
                        .start_unix_us = fwi_unix_us()};
}

static void read_clock(game_watch *game, fw_client *fw) {
    for (;;) {
        game->now = fwi_clock_read(fw->recorder.use_counter);
        fwi_rate_update(&game->rate, game->now);
        game->ring.ns_per_tick = game->rate.ns_per_tick;
        if (game->rate.ns_per_tick > 0) {
            return;
        }
        fwi_lock(fw->monitor);
        fwi_wait_until(fw->monitor, game->now.ns + NS_PER_MS);
        fwi_unlock(fw->monitor);
    }
}

static uint64_t ns_since(const game_watch *game, uint64_t ticks) {
    int64_t elapsed = (int64_t)(game->now.ticks - ticks);
    return elapsed > 0 ? (uint64_t)((double)elapsed * game->rate.ns_per_tick) : 0;
}

/* The session's time starts with its first frame, which may be long after fw_open. */
static void notice_first_frame(game_watch *game, fw_client *fw) {
    uint64_t origin_ticks = PEEK(fw->recorder.origin_ticks);
    if (origin_ticks && !game->started) {
        game->started = true;
        game->start_unix_us = fwi_unix_us() - (int64_t)(ns_since(game, origin_ticks) / NS_PER_US);
    }
    game->revision += game->started;
}

static void notice_losses(game_watch *game, fw_client *fw, uint64_t checked_position) {
    if (fwi_flag_clock_jumps(&fw->recorder.ring, checked_position, game->ring,
                             game->now.ns - game->progress_ns)) {
        fwi_log(fw, FW_LOG_WARNING,
                "the clock jumped or ran backwards, so the frame around the jump is dropped and "
                "counted");
    }
    uint64_t dropped = PEEK(fw->recorder.dropped);
    if (dropped > game->dropped && !game->overflowing) {
        game->overflowing = true;
        fwi_log(fw, FW_LOG_WARNING,
                "the buffer is full, so frames are dropped and counted; raise buffer_bytes to ride "
                "out longer outages");
    }
    game->dropped = dropped;
}

/* By the time that the ring, filling as it does now, would be crowded. */
static uint64_t next_look_ns(const fw_client *fw, uint64_t new_words, uint64_t elapsed_ns) {
    if (new_words == 0) {
        return LOOK_NS;
    }
    uint64_t crowded_words = fw->recorder.ring.mask / CROWDED_SHARE;
    return most(QUICKEST_LOOK_NS,
                least(LOOK_NS, least(elapsed_ns, NS_PER_S) * crowded_words / new_words));
}

void fwi_watch_look(game_watch *game, fw_client *fw) {
    frame_recorder *recorder = &fw->recorder;
    const ring_view before = game->ring;
    const uint64_t before_ns = game->now.ns;
    const uint64_t flushes_before = game->flushes_asked;

    fwi_lock(fw->monitor);
    fw->control.wake = false;
    game->flushes_asked = fw->control.flushes_asked;
    game->close_deadline_ns = fw->control.close_deadline_ns;
    game->revision = fw->names.revision;
    uint64_t resumed_ns = fw->control.resumed_ns;
    uint32_t state = atomic_load(&recorder->state);
    game->ring.finished_frames = atomic_load(&recorder->number);
    game->ring.head = atomic_load(&recorder->ring.head);
    uint64_t start_ticks = PEEK(recorder->start_ticks);
    fwi_unlock(fw->monitor);

    read_clock(game, fw);
    bool progressed = game->ring.finished_frames != before.finished_frames;
    fwi_samples_look(
        game->ring.samples,
        &(host_moment){.now_ns = game->now.ns,
                       .finished_frames = game->ring.finished_frames,
                       .thread = PEEK(recorder->kernel_thread),
                       .measuring = !(state & (STATE_NO_OPEN_FRAME | STATE_CALLER_CLOCK)) &&
                                    PEEK(recorder->dropped) == game->dropped,
                       .progressed = progressed,
                       .awaited = game->close_deadline_ns || game->flushes_asked > flushes_before});
    notice_first_frame(game, fw);
    notice_losses(game, fw, before.head);
    if (progressed) {
        game->progress_ns = before_ns;
    }
    game->paused = state & STATE_PAUSED;
    game->loading = state & STATE_LOADING;
    if (state & STATE_NO_OPEN_FRAME) {
        game->open_ns = resumed_ns && !game->paused ? game->now.ns - resumed_ns : 0;
    } else {
        game->open_ns = least(ns_since(game, start_ticks), game->now.ns - game->progress_ns);
    }
    game->hung = game->open_ns >= HANG_NS;
    game->look_ns = next_look_ns(fw, game->ring.head - before.head, game->now.ns - before_ns);
}
