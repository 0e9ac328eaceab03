/* A client's life, and the calls that talk to its sender. */
#include "client.h"

#include "daemon_link.h"
#include "sender.h"

#include <stdlib.h>

enum {
    SMALLEST_PAGE_BYTES = 4096,
};

/* Zeroed memory whose pages all exist already, so that no frame takes a page fault. */
static void *allocate_resident(size_t bytes) {
    volatile char *memory = calloc(1, bytes);
    for (size_t i = 0; memory && i < bytes; i += SMALLEST_PAGE_BYTES) {
        memory[i] = 0;
    }
    if (memory) {
        memory[bytes - 1] = 0;
    }
    return (void *)memory;
}

void fwi_client_free(fw_client *fw) {
    free(fw->sender);
    free(fw->recorder.ring.words);
    fwi_settings_free(&fw->settings);
    fwi_monitor_free(fw->monitor);
    free(fw->allocation);
}

static bool start(fw_client *fw, const fw_options *options, size_t size) {
    fwi_frame_init(&fw->recorder);
    fwi_hud_publish(&fw->hud, FW_HUD_NO_DAEMON, NULL);
    fw->monitor = fwi_monitor_new();
    if (!fw->monitor || !fwi_settings_read(fw, options, size)) {
        return false;
    }
    record_ring *ring = &fw->recorder.ring;
    ring->mask = fw->settings.ring_words - 1;
    ring->words =
        allocate_resident((fw->settings.ring_words + 2 * RING_SLACK_WORDS) * sizeof *ring->words);
    fw->sender = fwi_sender_new(fw);
    if (ring->words && fw->sender) {
        fw->recorder.discard =
            (frame_record *)(ring->words + fw->settings.ring_words + RING_SLACK_WORDS);
        fwi_link_prepare();
        fw->thread = fwi_thread_start(fwi_sender_run, fw->sender);
    }
    return fw->thread != NULL;
}

fw_client *fw_open_sized(const fw_options *options, size_t size) {
    /* nng aborts the process if a forked child calls it. */
    char *allocation =
        fwi_forked() ? NULL : allocate_resident(sizeof(fw_client) + SMALLEST_PAGE_BYTES);
    if (!allocation) {
        return NULL;
    }
    /* The recorder lies within one page, so it costs one entry of the TLB. */
    fw_client *fw = (fw_client *)(allocation + (0 - (uintptr_t)allocation) % SMALLEST_PAGE_BYTES);
    fw->allocation = allocation;
    if (!start(fw, options, size)) {
        fwi_client_free(fw);
        return NULL;
    }
    return fw;
}

bool fw_flush(fw_client *fw, uint32_t timeout_ms) {
    if (!client_is_usable(fw)) {
        return false;
    }
    client_control *control = &fw->control;
    uint64_t deadline_ns = fwi_monotonic_ns() + timeout_ms * NS_PER_MS;
    fwi_lock(fw->monitor);
    uint64_t ticket = ++control->flushes_asked;
    client_wake_sender(fw);
    while (control->flushes_done < ticket && control->flushes_refused < ticket &&
           fwi_wait_until(fw->monitor, deadline_ns)) {
    }
    bool done = control->flushes_done >= ticket && control->flushes_refused < ticket;
    fwi_unlock(fw->monitor);
    return done;
}

/* Only the last batch may carry these, so the sender must see them and the deadline together. */
static void record_last_markers(fw_client *fw) {
    record_ring *ring = &fw->recorder.ring;
    uint64_t position = PEEK(ring->head);
    fwi_notes_record(fw, &position, 0);
    atomic_store(&ring->head, position);
}

void fw_close(fw_client *fw) {
    if (!client_is_usable(fw)) {
        return;
    }
    client_control *control = &fw->control;
    uint64_t deadline_ns = fwi_monotonic_ns() + close_timeout_ns(&fw->settings);
    fwi_thread *thread = fw->thread;
    fwi_lock(fw->monitor);
    record_last_markers(fw);
    control->close_deadline_ns = deadline_ns;
    client_wake_sender(fw);
    while (!control->finished && fwi_wait_until(fw->monitor, deadline_ns)) {
    }
    /* The sender may be stuck in the system, as in a look-up of a name. It is then left to clean up
     * by itself, once the game's own callback has returned. */
    control->silenced = true;
    while (control->in_log_callback) {
        fwi_wait_until(fw->monitor, fwi_monotonic_ns() + NS_PER_S);
    }
    bool finished = control->finished;
    control->abandoned = !finished;
    fwi_unlock(fw->monitor);
    fwi_thread_release(thread, finished);
    if (finished) {
        fwi_client_free(fw);
    }
}

static void set_paused(fw_client *fw, bool paused) {
    if (!client_is_usable(fw)) {
        return;
    }
    fwi_lock(fw->monitor);
    if (paused) {
        atomic_fetch_or(&fw->recorder.state, STATE_PAUSED | STATE_NO_OPEN_FRAME);
    } else if (atomic_fetch_and(&fw->recorder.state, ~(uint32_t)STATE_PAUSED) & STATE_PAUSED) {
        fw->control.resumed_ns = fwi_monotonic_ns();
    }
    client_wake_sender(fw);
    fwi_unlock(fw->monitor);
}

void fw_pause(fw_client *fw) {
    set_paused(fw, true);
}

void fw_resume(fw_client *fw) {
    set_paused(fw, false);
}

void fw_stats_sized(fw_client *fw, fw_client_stats *stats, size_t size) {
    fw_client_stats now = {0};
    if (client_is_usable(fw)) {
        fwi_lock(fw->monitor);
        now = fw->control.stats;
        fwi_unlock(fw->monitor);
        now.dropped += PEEK(fw->recorder.dropped);
        now.markers_dropped += PEEK(fw->notes.dropped);
        now.track_times_dropped = PEEK(fw->tracks.dropped);
        now.frames = PEEK(fw->recorder.number);
    }
    copy_sized(stats, size, &now, sizeof now);
}
