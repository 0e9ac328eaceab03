/* Every session connects first. Each then takes turns: a timer sends the frames that are due by
 * now, and the reply sets the next timer. At 60 FPS that is 15 frames every 250 ms. A backlog goes
 * at once, a retry sends the same frames again, and the last batch says goodbye. */
#include "swarm.h"

#include "alloc.h"
#include "os_clock.h"
#include "os_resources.h"
#include "plain_link.h"

#include <fcntl.h>
#include <string.h>
#include <uv.h>

typedef struct swarm swarm;

typedef struct {
    swarm *owner;
    sent_session *sent;
    uint8_t key[WIRE_KEY_BYTES];
    plain_link link;
    uv_poll_t readable;
    uv_timer_t due;
    int64_t started_us;
    int64_t time_us; /* when the first unacknowledged frame started */
    bool is_described;

    /* The request in flight. */
    int64_t asked_us;
    int64_t asked_frames;
    int64_t asked_time_us;
    bool has_backlog;
    bool said_bye;
} player;

struct swarm {
    const swarm_plan *plan;
    swarm_result *result;
    uv_loop_t loop;
    uv_timer_t deadline;
    int64_t playing;
    fault *error;
    double reply_us[4096]; /* gathered, since a distribution takes many as quickly as one */
    size_t reply_count;
};

static int64_t smaller(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static void raise_to(int64_t *most, int64_t seen) {
    *most = seen > *most ? seen : *most;
}

static void give_up(player *self) {
    fail_within(self->owner->error, "at frame %lld", (long long)self->sent->acknowledged);
    uv_stop(&self->owner->loop);
}

static wire_batch next_batch(player *self) {
    const swarm_plan *plan = self->owner->plan;
    int64_t total = plan->frames ? plan->frames : plan->history + plan->seconds * plan->fps;
    int64_t made = (self->asked_us - self->started_us) * plan->fps / 1000000;
    int64_t waiting =
        (plan->frames ? total : smaller(plan->history + made, total)) - self->sent->acknowledged;
    raise_to(&self->owner->result->worst_backlog_frames,
             plan->frames ? waiting : smaller(waiting, made));
    self->asked_frames = smaller(waiting, plan->batch_frames);
    self->has_backlog = waiting > self->asked_frames;
    self->said_bye = self->sent->acknowledged + self->asked_frames == total;
    wire_batch batch = {.token = {plan->token, plan->token ? strlen(plan->token) : 0},
                        .first = self->sent->acknowledged,
                        .time_us = self->time_us,
                        .urgent = self->has_backlog,
                        .bye = self->said_bye};
    memcpy(batch.session, self->key, sizeof self->key);
    self->asked_time_us = script_fill(&self->sent->script, (size_t)self->asked_frames, &batch);
    return batch;
}

static void send_batch(uv_timer_t *due) {
    static char bytes[WIRE_MAX_BATCH_BYTES];
    static const char APP[] = "loadgen";
    player *self = due->data;
    swarm *owner = self->owner;
    self->asked_us = monotonic_us();
    self->started_us = self->started_us ? self->started_us : self->asked_us;
    wire_meta meta = {.app = {APP, strlen(APP)}, .target_fps = (double)owner->plan->fps};
    wire_batch batch = next_batch(self);
    batch.meta = self->is_described ? NULL : &meta;
    size_t length = 0;
    if (!wire_encode_batch(&batch, bytes, sizeof bytes, &length)) {
        fail(owner->error, FAULT_LIMIT, "a batch is too large; lower --batch");
        give_up(self);
    } else if (!plain_send(&self->link, bytes, length, owner->error)) {
        give_up(self);
    }
    owner->result->batches++;
    owner->result->bytes += (int64_t)length;
}

static void count_reply_times(swarm *self) {
    distribution_add(&self->result->reply_us, self->reply_us, self->reply_count);
    self->reply_count = 0;
}

static void note_reply_time(swarm *self, int64_t waited_us) {
    self->reply_us[self->reply_count++] = (double)waited_us;
    if (self->reply_count == COUNT_OF(self->reply_us)) {
        count_reply_times(self);
    }
}

static bool take_reply(player *self, const wire_reply *reply) {
    swarm_result *result = self->owner->result;
    note_reply_time(self->owner, monotonic_us() - self->asked_us);
    if (reply->status == WIRE_REFUSED) {
        return fail(self->owner->error, FAULT_DENIED, "the daemon refused: %s", reply->reason);
    }
    if (reply->status == WIRE_RETRY) {
        result->retries++;
        self->is_described &= !reply->need_meta;
        return true;
    }
    self->is_described = true;
    self->sent->id = reply->id;
    self->sent->acknowledged += self->asked_frames;
    self->time_us += self->asked_time_us;
    result->frames += self->asked_frames;
    return reply->next == self->sent->acknowledged ||
           fail(self->owner->error, FAULT_INPUT, "the daemon says that frame %lld is next",
                (long long)reply->next);
}

static void on_readable(uv_poll_t *readable, int status, int events) {
    (void)status, (void)events; /* reading tells more */
    player *self = readable->data;
    swarm *owner = self->owner;
    wire_reply reply;
    if (!plain_receive(&self->link, &reply, owner->error) || !take_reply(self, &reply)) {
        give_up(self);
    } else if (reply.status == WIRE_OK && self->said_bye) {
        uv_poll_stop(readable);
        if (--owner->playing == 0) {
            uv_stop(&owner->loop);
        }
    } else {
        int64_t interval_ms = reply.interval_ms ? reply.interval_ms : WIRE_DEFAULT_INTERVAL_MS;
        raise_to(&owner->result->longest_interval_ms, interval_ms);
        int64_t left_ms =
            interval_ms - smaller(interval_ms, (monotonic_us() - self->asked_us) / 1000);
        bool at_once = reply.need_meta || (reply.status == WIRE_OK && self->has_backlog);
        uv_timer_start(&self->due, send_batch, at_once ? 0 : (uint64_t)left_ms, 0);
    }
}

static bool join(swarm *owner, player *self, sent_session *sent) {
    if (!plain_open(&self->link, owner->plan->url, owner->error)) {
        return false;
    }
    self->owner = owner;
    self->sent = sent;
    sent->script.budget_us = 1000000 / owner->plan->fps;
    uv_random(NULL, NULL, self->key, sizeof self->key, 0, NULL);
    memcpy(&sent->script.seed, self->key, sizeof sent->script.seed);
    uv_timer_init(&owner->loop, &self->due);
    uv_poll_init(&owner->loop, &self->readable, self->link.socket);
    fcntl(self->link.socket, F_SETFL, 0); /* libuv made it non-blocking */
    self->due.data = self->readable.data = self;
    uv_poll_start(&self->readable, UV_READABLE, on_readable);
    return true;
}

static void on_deadline(uv_timer_t *deadline) {
    swarm *self = deadline->data;
    fail(self->error, FAULT_CONNECTION, "%lld sessions still had frames unacknowledged at the end",
         (long long)self->playing);
    uv_stop(&self->loop);
}

/* The starts are spread over one interval, as those of separate games would be. */
static void play(swarm *self, player *players) {
    const swarm_plan *plan = self->plan;
    if (plan->on_start) {
        plan->on_start(plan->context);
    }
    uv_update_time(&self->loop);
    for (int64_t i = 0; i < plan->sessions; i++) {
        uv_timer_start(&players[i].due, send_batch,
                       (uint64_t)(i * WIRE_DEFAULT_INTERVAL_MS / plan->sessions), 0);
    }
    uv_timer_init(&self->loop, &self->deadline);
    self->deadline.data = self;
    uv_timer_start(&self->deadline, on_deadline,
                   (uint64_t)(plan->seconds + PLAIN_PATIENCE_S) * 1000, 0);
    int64_t started_us = monotonic_us();
    uv_run(&self->loop, UV_RUN_DEFAULT);
    self->result->elapsed_us = monotonic_us() - started_us;
    count_reply_times(self);
}

static void close_handle(uv_handle_t *handle, void *context) {
    (void)context;
    uv_close(handle, NULL);
}

bool swarm_run(const swarm_plan *plan, swarm_result *result, fault *error) {
    os_raise_descriptor_limit();
    size_t count = (size_t)plan->sessions, joined = 0;
    *result = (swarm_result){.sessions = alloc_zeroed(count, sizeof *result->sessions)};
    swarm self = {.plan = plan, .result = result, .playing = plan->sessions, .error = error};
    player *players = alloc_zeroed(count, sizeof *players);
    uv_loop_init(&self.loop);
    while (joined < count && join(&self, &players[joined], &result->sessions[joined])) {
        joined++;
    }
    if (joined == count) {
        play(&self, players);
    }
    uv_walk(&self.loop, close_handle, NULL);
    uv_run(&self.loop, UV_RUN_DEFAULT);
    uv_loop_close(&self.loop);
    while (joined > 0) {
        plain_close(&players[--joined].link);
    }
    free(players);
    return self.playing == 0;
}

void swarm_result_free(swarm_result *result) {
    free(result->sessions);
    distribution_free(&result->reply_us);
}
