#include "raw_peer.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static void require_ok(bool ok, const fault *error) {
    if (!ok) {
        fail_test("%s", error->message);
    }
}

plain_link peer_open(const char *url) {
    plain_link link;
    fault error;
    require_ok(plain_open(&link, url, &error), &error);
    return link;
}

plain_link peer_connect(const char *url) {
    plain_link link;
    fault error;
    require_ok(plain_connect(&link, url, &error), &error);
    return link;
}

const char *peer_read_to_end(plain_link *link) {
    buffer all = {0};
    char part[4096];
    ssize_t length;
    while ((length = read(link->socket, part, sizeof part)) > 0) {
        buffer_add(&all, part, (size_t)length);
    }
    require(length == 0 || errno == ECONNRESET);
    plain_close(link);
    const char *text = formatted("%s", buffer_text(&all));
    buffer_free(&all);
    return text;
}

wire_text peer_text(const char *text) {
    return (wire_text){text, strlen(text)};
}

wire_batch peer_batch(uint32_t session) {
    static const double FRAME_US = 16000;
    static const wire_meta META = {.app = {"peer", 4}};
    wire_batch batch = {.meta = &META, .frame_count = 1, .frame_us = &FRAME_US, .urgent = true};
    memcpy(batch.session, &session, sizeof session);
    return batch;
}

wire_text peer_encode(const wire_batch *batch) {
    static char bytes[WIRE_MAX_BATCH_BYTES];
    size_t length = 0;
    require(wire_encode_batch(batch, bytes, sizeof bytes, &length));
    return (wire_text){bytes, length};
}

/* A busy machine may make the daemon ask for a retry, which says nothing about the message. */
wire_reply peer_ask_bytes(plain_link *link, wire_text message) {
    wire_reply reply;
    fault error;
    for (int tries = 0;; tries++) {
        require_ok(plain_send(link, message.bytes, message.length, &error) &&
                       plain_receive(link, &reply, &error),
                   &error);
        if (reply.status != WIRE_RETRY || reply.need_meta) {
            return reply;
        }
        wait_a_moment(tries, reply.reason);
    }
}

wire_reply peer_ask(plain_link *link, const wire_batch *batch) {
    return peer_ask_bytes(link, peer_encode(batch));
}

json_t *sessions_of(const test_daemon *daemon) {
    return array_at(cli_json(daemon, ARGS("sessions")), "sessions");
}

bool has_refused(const test_daemon *daemon, const char *reason) {
    json_t *refused = array_at(cli_json(daemon, ARGS("status")), "refused");
    for (size_t i = 0; i < json_array_size(refused); i++) {
        if (strstr(text_at(json_array_get(refused, i), "reason"), reason)) {
            return true;
        }
    }
    return false;
}

bool has_logged(const test_daemon *daemon, const char *text) {
    return strstr(file_text(daemon->log), text) != NULL;
}

void stop_cleanly(test_daemon *daemon) {
    if (daemon_stop(daemon, SIGTERM) != 0) {
        fputs(file_text(daemon->log), stderr); /* cmocka would cut a sanitizer's report short */
        fail_test("the daemon did not stop cleanly");
    }
}
