#include "receiver.h"

#include "alloc.h"
#include "os_clock.h"
#include "os_resources.h"
#include "transport.h"
#include "writer.h"

struct receiver {
    ingest *ingest;
    transport *transport;
    writer *writer;
    uv_timer_t tick;
};

static void answer(void *self, void *asked, const wire_reply *reply) {
    transport_answer(((receiver *)self)->transport, asked, reply);
}

static uint32_t hold(void *self, void *asked) {
    return transport_hold(((receiver *)self)->transport, asked);
}

static bool is_open(void *self, uint32_t connection) {
    return transport_is_open(((receiver *)self)->transport, connection);
}

static void submit(void *self, delivery *arrived, bool urgent) {
    writer_submit(((receiver *)self)->writer, arrived, urgent);
}

static bool is_local(void *self, void *asked) {
    (void)self;
    return transport_is_local(asked);
}

static void on_request(void *games, request *asked, const void *bytes, size_t length) {
    ingest_receive(games, asked, bytes, length, monotonic_us());
}

static void on_receipt(void *games, delivery *done) {
    ingest_finish(games, done, monotonic_us());
}

static void on_tick(uv_timer_t *timer) {
    if (ingest_tick(timer->data, monotonic_us())) {
        os_heap_give_back();
    }
}

receiver *receiver_new(uv_loop_t *loop, const daemon_parts *parts) {
    receiver *self = alloc_zeroed(1, sizeof *self);
    self->ingest = ingest_new(parts->settings, parts->tokens, parts->running,
                              (ingest_ports){self, answer, hold, is_open, submit, is_local});
    self->transport =
        transport_new(loop, parts->settings, parts->refused, on_request, self->ingest);
    self->writer = writer_start(loop, parts->store, parts->names, on_receipt, self->ingest);
    uv_timer_init(loop, &self->tick);
    self->tick.data = self->ingest;
    uv_timer_start(&self->tick, on_tick, INGEST_TICK_MS, INGEST_TICK_MS);
    return self;
}

bool receiver_listen(receiver *self, fault *error) {
    return transport_listen(self->transport, error);
}

void receiver_stop(receiver *self) {
    transport_stop(self->transport);
    writer_stop(self->writer);
    uv_close((uv_handle_t *)&self->tick, NULL);
}

void receiver_free(receiver *self) {
    transport_free(self->transport);
    writer_free(self->writer);
    ingest_free(self->ingest);
    free(self);
}

receiver_health receiver_measure(receiver *self) {
    receiver_health health = {.ingest = ingest_measure(self->ingest),
                              .connections = (int64_t)transport_connections(self->transport)};
    health.is_storing = writer_is_healthy(self->writer, &health.store_error);
    return health;
}

const listen_url *receiver_url(const receiver *self, size_t index) {
    return transport_url(self->transport, index);
}
