#include "ingest.h"

#include "alloc.h"
#include "os_clock.h"
#include "os_resources.h"
#include "writer.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <sys/queue.h>

enum {
    TICK_MS = 100,
    /* With the tick, this keeps the promise of an answer within a second. */
    ANSWER_WITHIN_US = 800000,
    /* Past this many values on their way to the store, games are asked to keep theirs. */
    MOST_PENDING_VALUES = 4 << 20,
    /* A burst this large, as when a fleet comes back with its backlogs, leaves megabytes free in
     * the middle of the heap. They are given back once it has been over for a while. */
    BURST_VALUES = MOST_PENDING_VALUES / 8,
    CALM_US = 2000000,
    /* A message costs about 100 microseconds whatever its size. Past this rate, games are asked for
     * fewer and larger ones. */
    MOST_BATCHES_PER_SECOND = 4000,
};

/* A delivery that is with the store. */
typedef struct pending {
    delivery delivery; /* first, so that one leads to the other */
    heartbeat heartbeat;
    request *asked; /* null once it is answered */
    int64_t arrived_us;
    bool is_newcomer;
    TAILQ_ENTRY(pending) link;
} pending;

struct ingest {
    daemon_parts parts;
    transport *transport;
    writer *writer;
    wire_decoder *decoder;
    uv_timer_t tick;
    TAILQ_HEAD(, pending) unanswered; /* oldest first */
    size_t pending_values;
    size_t pending_newcomers;
    int64_t burst_us; /* when the last was seen, or 0 once its memory is given back */
    _Atomic int64_t batches;
    _Atomic int64_t frames;
};

static size_t weight_of(const delivery *arrived) {
    enum {
        RECORD_VALUES = 256,
        TEXT_VALUES = 24
    };
    const frames *set = &arrived->frames;
    return RECORD_VALUES + set->count * (set->series_count + 3) +
           (set->events[EVENT_MARKER].count + set->events[EVENT_SECTION].count) * TEXT_VALUES;
}

static int64_t interval_ms(const ingest *self) {
    int64_t wanted = (int64_t)registry_count(self->parts.running) * 1000 / MOST_BATCHES_PER_SECOND;
    int64_t most = self->parts.settings->limits.lost_us / 3000; /* or pacing would lose sessions */
    most = most < WIRE_MAX_INTERVAL_MS ? most : WIRE_MAX_INTERVAL_MS;
    wanted = wanted < most ? wanted : most;
    return wanted > WIRE_DEFAULT_INTERVAL_MS ? wanted : WIRE_DEFAULT_INTERVAL_MS;
}

static void acknowledge(ingest *self, request *asked, const session_progress *session) {
    transport_answer(self->transport, asked,
                     &(wire_reply){.status = WIRE_OK,
                                   .next = session->next,
                                   .id = session->id,
                                   .interval_ms = interval_ms(self),
                                   .hud = session->hud});
}

static void log_changes(const delivery *stored, bool started) {
    const receipt *result = &stored->receipt;
    if (result->is_new) {
        source_info named = stored->description;
        named.id = result->id;
        log_line(LEVEL_INFO, "%s started%s%s", source_info_title(&named).text,
                 result->imported ? " as an import"
                 : named.host     ? " on "
                                  : "",
                 !result->imported && named.host ? named.host : "");
    } else if (started) {
        log_line(LEVEL_INFO, "session %" PRId64 " is back", result->id);
    }
    if (stored->first > result->first_new) {
        log_line(LEVEL_DEBUG, "session %" PRId64 " dropped frames %" PRId64 " to %" PRId64,
                 result->id, result->first_new, stored->first - 1);
    }
    if (stored->bye) {
        log_line(LEVEL_INFO, "session %" PRId64 " ended", result->id);
    }
}

static void answer_failure(ingest *self, request *asked, const receipt *result) {
    if (result->status == RECEIPT_UNKNOWN_SESSION) {
        transport_answer(self->transport, asked,
                         &(wire_reply){.status = WIRE_RETRY, .next = -1, .need_meta = true});
    } else {
        transport_decline(self->transport, asked,
                          result->status == RECEIPT_REFUSED ? WIRE_REFUSED : WIRE_RETRY,
                          result->reason);
    }
}

static void on_receipt(void *context, delivery *done) {
    ingest *self = context;
    pending *job = (pending *)done;
    const receipt *result = &done->receipt;
    session_progress session = {0};
    if (result->status == RECEIPT_STORED) {
        self->batches++;
        self->frames +=
            (int64_t)(done->frames.count - frames_row_of(&done->frames, result->first_new));
        log_changes(done, registry_commit(self->parts.running, done, &job->heartbeat,
                                          monotonic_us(), &session));
    }
    if (job->asked) {
        TAILQ_REMOVE(&self->unanswered, job, link);
        if (result->status == RECEIPT_STORED) {
            acknowledge(self, job->asked, &session);
        } else {
            answer_failure(self, job->asked, result);
        }
    }
    self->pending_values -= weight_of(done);
    self->pending_newcomers -= job->is_newcomer;
    delivery_free(done);
    free(job);
}

static bool check_token(const ingest *self, const wire_batch *batch, bool *is_import,
                        fault *error) {
    const access_tokens *tokens = self->parts.tokens;
    *is_import = token_matches(&tokens->import, batch->token.bytes, batch->token.length);
    if (*is_import || !token_is_set(&tokens->game) ||
        token_matches(&tokens->game, batch->token.bytes, batch->token.length)) {
        return true;
    }
    return fail(error, FAULT_DENIED, "%s; set FRAMEWATCH_TOKEN, or use the URL that --lan prints",
                batch->token.length > 0 ? "wrong token" : "this daemon needs a token");
}

static bool check_room(const ingest *self, const pending *job, fault *error) {
    int64_t limit = self->parts.settings->most_sessions;
    size_t sessions = registry_count(self->parts.running) + self->pending_newcomers;
    if (job->is_newcomer && (int64_t)sessions >= limit) {
        return fail(error, FAULT_LIMIT,
                    "the daemon has its limit of %" PRId64 " running sessions (--max-sessions)",
                    limit);
    }
    return registry_admit(self->parts.running, &job->delivery, error);
}

static void submit(ingest *self, pending *job, bool urgent) {
    fault error;
    if (!check_room(self, job, &error)) {
        transport_decline(self->transport, job->asked, WIRE_REFUSED, error.message);
    } else if (self->pending_values > MOST_PENDING_VALUES) {
        transport_decline(self->transport, job->asked, WIRE_RETRY, "the store is behind");
    } else {
        self->pending_values += weight_of(&job->delivery);
        self->burst_us = self->pending_values > BURST_VALUES ? job->arrived_us : self->burst_us;
        self->pending_newcomers += job->is_newcomer;
        TAILQ_INSERT_TAIL(&self->unanswered, job, link);
        writer_submit(self->writer, &job->delivery, urgent);
        return;
    }
    delivery_free(&job->delivery);
    free(job);
}

static void on_request(void *context, request *asked, const void *bytes, size_t length) {
    ingest *self = context;
    wire_batch batch;
    wire_fault malformed;
    fault error;
    bool is_import = false;
    if (!wire_decode_batch(self->decoder, bytes, length, &batch, &malformed)) {
        transport_decline(self->transport, asked, WIRE_REFUSED, malformed.message);
        return;
    }
    if (!check_token(self, &batch, &is_import, &error)) {
        transport_decline(self->transport, asked, WIRE_REFUSED, error.message);
        return;
    }
    pending *job = alloc_zeroed(1, sizeof *job);
    *job = (pending){.delivery = intake_delivery(&batch, is_import),
                     .heartbeat = intake_heartbeat(&batch),
                     .asked = asked,
                     .arrived_us = monotonic_us()};
    job->heartbeat.connection = batch.paused ? transport_hold(self->transport, asked) : 0;
    session_progress session;
    job->is_newcomer = !registry_hear(self->parts.running, &job->delivery.key, &job->heartbeat,
                                      job->arrived_us, &session);
    job->delivery.wants_session = job->is_newcomer || !session.is_described;
    if (job->is_newcomer || batch.frame_count > 0 || batch.meta || batch.bye ||
        batch.first > session.next) {
        submit(self, job, batch.urgent || batch.bye);
        return;
    }
    acknowledge(self, asked, &session);
    delivery_free(&job->delivery);
    free(job);
}

/* A phone suspends a paused app, which then keeps its connection but cannot send. */
static bool is_lost(void *context, int64_t id, const heartbeat *last) {
    ingest *self = context;
    if (last->paused && transport_is_open(self->transport, last->connection)) {
        return false;
    }
    log_line(LEVEL_WARNING, "session %" PRId64 " is lost: it went silent without a goodbye", id);
    return true;
}

static void on_tick(uv_timer_t *timer) {
    ingest *self = timer->data;
    int64_t now_us = monotonic_us();
    pending *oldest;
    while ((oldest = TAILQ_FIRST(&self->unanswered)) &&
           now_us - oldest->arrived_us >= ANSWER_WITHIN_US) {
        TAILQ_REMOVE(&self->unanswered, oldest, link);
        transport_decline(self->transport, oldest->asked, WIRE_RETRY, "the store is slow");
        oldest->asked = NULL;
    }
    registry_expire(self->parts.running, now_us, is_lost, self);
    if (self->burst_us != 0 && now_us - self->burst_us >= CALM_US) {
        self->burst_us = 0;
        os_heap_give_back();
    }
}

ingest *ingest_new(uv_loop_t *loop, const daemon_parts *parts) {
    ingest *self = alloc_zeroed(1, sizeof *self);
    self->parts = *parts;
    self->decoder = alloc_checked(wire_decoder_new());
    self->transport = transport_new(loop, parts->settings, parts->refused, on_request, self);
    self->writer = writer_start(loop, parts->store, on_receipt, self);
    TAILQ_INIT(&self->unanswered);
    uv_timer_init(loop, &self->tick);
    self->tick.data = self;
    uv_timer_start(&self->tick, on_tick, TICK_MS, TICK_MS);
    return self;
}

bool ingest_listen(ingest *self, fault *error) {
    return transport_listen(self->transport, error);
}

void ingest_stop(ingest *self) {
    transport_stop(self->transport);
    writer_stop(self->writer);
    uv_close((uv_handle_t *)&self->tick, NULL);
}

void ingest_free(ingest *self) {
    transport_free(self->transport);
    writer_free(self->writer);
    wire_decoder_free(self->decoder);
    free(self);
}

ingest_health ingest_measure(ingest *self) {
    ingest_health health = {.batches = self->batches,
                            .frames = self->frames,
                            .connections = (int64_t)transport_connections(self->transport),
                            .interval_ms = interval_ms(self)};
    health.is_storing = writer_is_healthy(self->writer, &health.store_error);
    return health;
}

const listen_url *ingest_url(const ingest *self, size_t index) {
    return transport_url(self->transport, index);
}
