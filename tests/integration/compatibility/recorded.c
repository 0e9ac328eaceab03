#include "recorded.h"

#include <msgpack.h>
#include <nng/nng.h>
#include <nng/protocol/reqrep0/req.h>
#include <stdio.h>

enum {
    PATIENCE_MS = 90000,
    MOST_FILE_BYTES = 65536
};

const char *recorded_token_file(void) {
    return scratch_file("recorded.token", "recorded-token-0123456789");
}

buffer recorded_bytes(const char *name) {
    FILE *file = fopen(source_path(formatted("tests/data/wire/v1/%s.msgpack", name)), "rb");
    require(file);
    buffer bytes = {0};
    buffer_resize(&bytes, fread(buffer_reserve(&bytes, MOST_FILE_BYTES), 1, MOST_FILE_BYTES, file));
    fclose(file);
    return bytes;
}

/* A reply has only maps, text and scalars, which msgpack-c prints as JSON but for its "=>". */
static json_t *as_json(const char *bytes, size_t length) {
    char text[8192];
    msgpack_unpacked message;
    msgpack_unpacked_init(&message);
    require(msgpack_unpack_next(&message, bytes, length, NULL) == MSGPACK_UNPACK_SUCCESS);
    require(msgpack_object_print_buffer(text, sizeof text, message.data) > 0);
    msgpack_unpacked_destroy(&message);
    for (char *arrow = text; (arrow = strstr(arrow, "\"=>"));) {
        arrow[1] = ':';
        arrow[2] = ' ';
    }
    return parsed_json(text);
}

static json_t *exchange(const char *url, const buffer *batch) {
    nng_socket link;
    char reply[4096];
    size_t length = sizeof reply;
    require(
        nng_req0_open(&link) == 0 && nng_socket_set_ms(link, NNG_OPT_RECVTIMEO, PATIENCE_MS) == 0 &&
        nng_dial(link, url, NULL, 0) == 0 && nng_send(link, batch->bytes, batch->length, 0) == 0 &&
        nng_recv(link, reply, &length, 0) == 0);
    nng_close(link);
    return as_json(reply, length);
}

/* A busy machine may make the daemon ask for a retry, which says nothing about the message. */
static bool is_final(const json_t *reply) {
    return strcmp(text_at(reply, "status"), "retry") != 0 || json_object_get(reply, "need_meta");
}

json_t *send_recorded(const test_daemon *daemon, const char *name) {
    buffer batch = recorded_bytes(name);
    json_t *reply = NULL;
    WAIT_UNTIL(is_final(reply = exchange(daemon->tcp_url, &batch)));
    buffer_free(&batch);
    return reply;
}

void play_recorded(const test_daemon *daemon, const char *name, int first, int last) {
    for (int at = first; at <= last; at++) {
        assert_string_equal(
            text_at(send_recorded(daemon, formatted("%s-batch-%d", name, at)), "status"), "ok");
    }
}
