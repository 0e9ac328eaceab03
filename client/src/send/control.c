#include "control.h"

void fwi_wake_sender(client_control *control) {
    control->wake = true;
    fwi_notify_all(control->monitor);
}

uint64_t fwi_ask_flush(client_control *control) {
    fwi_wake_sender(control);
    return ++control->flushes_asked;
}

/* Only the last batch may carry markers that follow the last frame, so the sender must see them and
 * the deadline together. */
void fwi_ask_close(client_control *control, uint64_t deadline_ns) {
    record_ring *ring = &control->region->recorder.ring;
    uint64_t position = PEEK(ring->head);
    fwi_notes_record(control->region, &position, 0);
    atomic_store(&ring->head, position);
    control->close_deadline_ns = deadline_ns;
    fwi_wake_sender(control);
}

void fwi_set_paused(client_control *control, bool paused, uint64_t now_ns) {
    _Atomic uint32_t *state = &control->region->recorder.state;
    if (paused) {
        atomic_fetch_or(state, STATE_PAUSED | STATE_NO_OPEN_FRAME);
    } else if (atomic_fetch_and(state, ~(uint32_t)STATE_PAUSED) & STATE_PAUSED) {
        control->resumed_ns = now_ns;
    }
    fwi_wake_sender(control);
}

fw_client_stats fwi_read_stats(client_control *control) {
    record_region *region = control->region;
    fwi_lock(control->monitor);
    fw_client_stats stats = control->stats;
    fwi_unlock(control->monitor);
    stats.dropped += PEEK(region->recorder.dropped);
    stats.markers_dropped += PEEK(region->notes.dropped);
    stats.track_times_dropped = PEEK(region->tracks.dropped);
    stats.frames = PEEK(region->recorder.number);
    return stats;
}
