#include "sender.h"

#include "daemon_link.h"
#include "game_watch.h"

#include <stdlib.h>

/* No daemon can make the sender spin by asking for a tiny interval. */
#define SHORTEST_INTERVAL_NS (10 * NS_PER_MS)
/* A restart of the daemon that takes less than this is not worth a warning. */
#define QUIET_OUTAGE_NS NS_PER_S
/* The daemon answers within a second, so figures are stale this long after they were due. */
#define STALE_NS (2 * NS_PER_S)
/* Time for one more attempt to connect, when closing a session that never had a daemon. */
#define LAST_ATTEMPT_NS (100 * NS_PER_MS)

enum {
    TIDYING_SHARE = 20, /* the part of fw_close's time that is kept for closing the socket */
};

/* What the last request said, beside its batch. */
typedef struct {
    bool in_flight;
    bool paused;
    bool hung;
    uint64_t sent_ns;
    uint64_t flush; /* the newest flush that was asked for by then */
    uint64_t revision;
} request_state;

typedef struct sender {
    fw_client *fw;
    daemon_link *link;
    uint8_t session[WIRE_KEY_BYTES];
    uint64_t opened_ns;
    game_watch game;

    batch_cursor cursor;
    request_state request;
    bool meta_is_current;
    uint64_t flushes_answered;
    uint64_t due_ns;
    uint64_t not_before_ns; /* after a failure, even what is urgent waits */
    bool said_bye;

    bool connected;
    bool ever_connected;
    bool healthy;        /* the last news in the log was good */
    uint64_t explain_ns; /* when to log that there is no connection */

    wire_hud hud;
    fw_hud_state hud_state;
    uint64_t stale_ns;

    /* Large, and touched only as far as a batch needs. */
    host_samples samples;
    session_description description;
    built_batch batch;
    unsigned char message[WIRE_MAX_BATCH_BYTES];
} sender;

sender *fwi_sender_new(fw_client *fw) {
    sender *self = calloc(1, sizeof *self);
    if (self) {
        self->fw = fw;
        self->game = fwi_watch_start(fw, &self->samples);
        self->opened_ns = self->game.now.ns;
        self->explain_ns = self->opened_ns + QUIET_OUTAGE_NS;
    }
    return self;
}

/* ---- Requests ---- */

static bool is_awaited(const sender *self) {
    return self->game.close_deadline_ns || self->game.flushes_asked > self->flushes_answered;
}

static uint64_t next_send_ns(const sender *self) {
    const game_watch *game = &self->game;
    bool crowded =
        game->ring.head - self->cursor.position > self->fw->recorder.ring.mask / CROWDED_SHARE;
    bool pressing = is_awaited(self) || crowded || game->paused != self->request.paused ||
                    game->hung != self->request.hung;
    return pressing ? self->not_before_ns : most(self->due_ns, self->not_before_ns);
}

static void build_request(sender *self) {
    fw_client *fw = self->fw;
    const game_watch *game = &self->game;
    bool wait_for_tracks = !is_awaited(self) && !game->paused && !game->hung;
    fwi_batch_build(fw, &self->cursor, game->ring, wait_for_tracks, &self->batch);
    wire_batch *wire = &self->batch.wire;
    memcpy(wire->session, self->session, sizeof wire->session);
    wire->token = text_of(fw->settings.token);
    wire->open_us = (int64_t)least(game->open_ns / NS_PER_US, WIRE_MAX_DURATION_US);
    wire->open_phase = text_of(fwi_phase_name(fw, innermost_phase(&fw->recorder)));
    wire->paused = game->paused;
    wire->loading = game->loading;
    wire->urgent = is_awaited(self) || self->batch.backlog || self->game.look_ns < LOOK_NS;
    wire->bye = game->close_deadline_ns && self->batch.complete;
}

static bool encode_request(sender *self, size_t *length) {
    wire_batch *wire = &self->batch.wire;
    if (self->meta_is_current && self->request.revision == self->game.revision) {
        return wire_encode_batch(wire, self->message, sizeof self->message, length);
    }
    fwi_lock(self->fw->monitor);
    fwi_describe_session(self->fw, &self->description);
    self->description.meta.start_unix_us = self->game.start_unix_us;
    wire->meta = &self->description.meta;
    bool fits = wire_encode_batch(wire, self->message, sizeof self->message, length);
    fwi_unlock(self->fw->monitor);
    self->meta_is_current = false;
    return fits;
}

static void send_request(sender *self) {
    fw_client *fw = self->fw;
    const game_watch *game = &self->game;
    size_t length = 0;
    build_request(self);
    if (!encode_request(self, &length) ||
        !fwi_link_send(self->link, self->message, length, game->now.ns)) {
        self->not_before_ns = game->now.ns + SHORTEST_INTERVAL_NS;
        return;
    }
    POKE(fw->tracks.sent_frames, self->batch.end.next_frame);
    self->request = (request_state){.in_flight = true,
                                    .paused = game->paused,
                                    .hung = game->hung,
                                    .sent_ns = game->now.ns,
                                    .flush = game->flushes_asked,
                                    .revision = game->revision};
    fwi_lock(fw->monitor);
    fw->control.stats.bytes_sent += length;
    fwi_unlock(fw->monitor);
}

/* ---- Replies ---- */

/* The batch is done with, stored or not. */
static void retire_batch(sender *self, const wire_reply *reply) {
    fw_client *fw = self->fw;
    const built_batch *batch = &self->batch;
    bool stored = reply->status == WIRE_OK;
    uint64_t lost_frames = stored ? 0 : batch->wire.frame_count;
    uint64_t lost_markers = stored ? 0 : batch->wire.marker_count;

    fwi_lock(fw->monitor);
    fw_client_stats *stats = &fw->control.stats;
    stats->acknowledged += batch->wire.frame_count - lost_frames;
    stats->dropped += lost_frames + batch->end.jumped_frames - self->cursor.jumped_frames;
    stats->markers_dropped +=
        lost_markers + batch->end.jumped_markers - self->cursor.jumped_markers;
    stats->session_id = reply->id ? (uint64_t)reply->id : stats->session_id;
    atomic_store(&fw->recorder.ring.tail, batch->end.position);
    if (!stored) {
        self->flushes_answered = fw->control.flushes_refused = fw->control.flushes_asked;
    } else if (batch->complete && self->request.flush > self->flushes_answered) {
        self->flushes_answered = fw->control.flushes_done = self->request.flush;
    }
    fwi_notify_all(fw->monitor);
    fwi_unlock(fw->monitor);

    fwi_samples_forget_before(&self->samples, batch->end.next_frame);
    self->cursor = batch->end;
    self->cursor.dropped += lost_frames;
    self->said_bye = batch->wire.bye;
    if (batch->backlog) {
        self->due_ns = 0;
    }
}

static void show_hud(sender *self, fw_hud_state state) {
    self->hud_state = state;
    fwi_hud_publish(&self->fw->hud, state, &self->hud);
}

static void accept_reply(sender *self, const wire_reply *reply) {
    self->meta_is_current = true;
    self->hud = reply->hud.frames > 0 ? reply->hud : self->hud;
    self->stale_ns = self->due_ns + STALE_NS;
    show_hud(self, self->hud.frames > 0 ? FW_HUD_LIVE : FW_HUD_WAITING);
    if (!self->healthy) {
        self->healthy = true;
        self->game.overflowing = false;
        fwi_log(self->fw, FW_LOG_INFO, "streaming to %s as session %lld", self->fw->settings.url,
                (long long)reply->id);
    }
    retire_batch(self, reply);
}

static void act_on_reply(sender *self, const wire_reply *reply) {
    const wire_batch *sent = &self->batch.wire;
    const char *url = self->fw->settings.url;
    uint64_t interval_ns = reply->interval_ms ? (uint64_t)reply->interval_ms * NS_PER_MS : LOOK_NS;
    self->due_ns = self->request.sent_ns + most(interval_ns, SHORTEST_INTERVAL_NS);
    bool falls_short = sent->frame_count > 0 && reply->next >= 0 &&
                       reply->next < sent->first + (int64_t)sent->frame_count;
    if (reply->status == WIRE_OK && !falls_short) {
        accept_reply(self, reply);
    } else if (reply->status == WIRE_REFUSED) {
        self->healthy = false;
        fwi_log(self->fw, FW_LOG_ERROR, "the daemon at %s refuses frames, so they are dropped: %s",
                url, reply->reason);
        retire_batch(self, reply);
    } else if (reply->need_meta && !sent->meta) {
        self->meta_is_current = false;
        self->due_ns = 0;
    } else {
        self->healthy = false;
        fwi_log(self->fw, FW_LOG_WARNING,
                "the daemon at %s cannot store frames now, so they wait in the buffer: %s", url,
                reply->reason);
        self->not_before_ns =
            is_awaited(self) ? least(self->due_ns, self->request.sent_ns + LOOK_NS) : self->due_ns;
    }
}

static void collect_reply(sender *self) {
    wire_reply reply;
    link_outcome outcome = fwi_link_receive(self->link, self->game.now.ns, &reply);
    self->request.in_flight = outcome == LINK_WAITING;
    if (outcome == LINK_REPLIED) {
        act_on_reply(self, &reply);
    } else if (outcome == LINK_FAILED) {
        self->healthy = false;
        self->due_ns = self->not_before_ns = self->request.sent_ns + LOOK_NS;
    }
}

/* ---- The loop ---- */

static void watch_connection(sender *self) {
    uint64_t now_ns = self->game.now.ns;
    bool connected = fwi_link_maintain(self->link, now_ns);
    if (connected != self->connected) {
        self->connected = connected;
        self->ever_connected = true;
        self->explain_ns = connected ? UINT64_MAX : now_ns + QUIET_OUTAGE_NS;
        fwi_lock(self->fw->monitor);
        self->fw->control.stats.connected = connected;
        fwi_unlock(self->fw->monitor);
    }
    if (now_ns >= self->explain_ns) {
        self->explain_ns = UINT64_MAX;
        self->healthy = false;
        fwi_link_explain(self->link);
    }
    bool fresh = self->hud_state == FW_HUD_LIVE || self->hud_state == FW_HUD_WAITING;
    if (fresh && now_ns > self->stale_ns) {
        show_hud(self, self->hud_state == FW_HUD_LIVE ? FW_HUD_STALE : FW_HUD_NO_DAEMON);
    }
}

/* Players have no daemon, and should not wait for one at every exit. So by default a session that
 * never had one waits only while one that was started along with the game could still come up. */
static uint64_t give_up_ns(const sender *self) {
    const client_settings *settings = &self->fw->settings;
    uint64_t deadline_ns = self->game.close_deadline_ns;
    if (deadline_ns == 0) {
        return UINT64_MAX;
    }
    if (!self->link) {
        return 0;
    }
    uint64_t timeout_ns = close_timeout_ns(settings);
    uint64_t latest_ns = deadline_ns - timeout_ns / TIDYING_SHARE;
    if (self->ever_connected || settings->close_timeout_ms) {
        return latest_ns;
    }
    uint64_t last_attempt_ns = deadline_ns - timeout_ns + LAST_ATTEMPT_NS;
    uint64_t start_up_ns = self->game.ring.finished_frames > 0 ? self->opened_ns + timeout_ns : 0;
    return least(latest_ns, most(last_attempt_ns, start_up_ns));
}

static void sleep_until(sender *self, uint64_t deadline_ns) {
    fw_client *fw = self->fw;
    fwi_lock(fw->monitor);
    while (!fw->control.wake && fwi_wait_until(fw->monitor, deadline_ns)) {
    }
    fwi_unlock(fw->monitor);
}

/* Returns when the link next needs the sender, unless it wakes it first. */
static uint64_t serve_link(sender *self) {
    if (self->request.in_flight) {
        collect_reply(self);
    }
    watch_connection(self);
    if (!self->connected || self->request.in_flight || self->said_bye) {
        return UINT64_MAX;
    }
    if (next_send_ns(self) <= self->game.now.ns) {
        send_request(self);
    }
    return self->request.in_flight ? UINT64_MAX : next_send_ns(self);
}

static void report_unsent(sender *self) {
    fw_client_stats stats;
    fw_stats(self->fw, &stats);
    uint64_t unsent = stats.frames - stats.acknowledged - stats.dropped;
    if (self->link && !self->connected && self->explain_ns != UINT64_MAX) {
        fwi_link_explain(self->link);
    }
    if (unsent > 0) {
        fwi_log(self->fw, self->ever_connected ? FW_LOG_WARNING : FW_LOG_INFO,
                "closed with %llu frames that the daemon has not acknowledged",
                (unsigned long long)unsent);
    }
}

static void finish(sender *self) {
    fw_client *fw = self->fw;
    report_unsent(self);
    fwi_probe_close(&self->samples.probe);
    if (self->link) {
        fwi_link_close(self->link);
    }
    fwi_lock(fw->monitor);
    fw->control.finished = true;
    bool abandoned = fw->control.abandoned;
    fwi_notify_all(fw->monitor);
    fwi_unlock(fw->monitor);
    if (abandoned) {
        fwi_client_free(fw);
    }
}

void fwi_sender_run(void *argument) {
    sender *self = argument;
    fwi_random(self->session, sizeof self->session);
    fwi_probe_open(&self->samples.probe, "");
    /* The samples count from the first look, and starting nng takes a while. */
    fwi_watch_look(&self->game, self->fw);
    self->link = fwi_link_open(self->fw);
    for (;;) {
        fwi_watch_look(&self->game, self->fw);
        fwi_log_misuses(self->fw);
        uint64_t wake_ns = self->link ? serve_link(self) : UINT64_MAX;
        if (self->said_bye || self->game.now.ns >= give_up_ns(self)) {
            break;
        }
        sleep_until(
            self, least(least(wake_ns, give_up_ns(self)), self->game.now.ns + self->game.look_ns));
    }
    finish(self);
}
