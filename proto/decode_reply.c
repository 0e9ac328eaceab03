#include "wire_keys.h"
#include "wire_read.h"

#include <string.h>

static bool read_hud(const msgpack_object *message, wire_hud *hud, wire_fault *error) {
    const msgpack_object *map = NULL;
    if (!wire_read_map(message, "hud", SIZE_MAX, &map, error)) {
        return false;
    }
    if (!map) {
        return true;
    }
    const msgpack_object *fps = wire_find(map, "fps");
    hud->fps = fps ? wire_number_of(fps) : 0;
    if (!(hud->fps >= 0 && hud->fps <= (double)WIRE_MAX_INTEGER)) {
        return wire_fail(error, "fps must be a number from 0 to %lld", WIRE_MAX_INTEGER);
    }
    return wire_read_whole(map, "frames", WIRE_MAX_INTEGER, &hud->frames, error) &&
           wire_read_whole(map, "mean_us", WIRE_MAX_DURATION_US, &hud->mean_us, error) &&
           wire_read_whole(map, "p50_us", WIRE_MAX_DURATION_US, &hud->p50_us, error) &&
           wire_read_whole(map, "p95_us", WIRE_MAX_DURATION_US, &hud->p95_us, error) &&
           wire_read_whole(map, "p99_us", WIRE_MAX_DURATION_US, &hud->p99_us, error) &&
           wire_read_whole(map, "max_us", WIRE_MAX_DURATION_US, &hud->max_us, error) &&
           wire_read_whole(map, "heap_bytes", WIRE_MAX_INTEGER, &hud->heap_bytes, error);
}

static bool read_status(const msgpack_object *message, wire_reply *reply, wire_fault *error) {
    const msgpack_object *status = wire_find(message, "status");
    if (!status || status->type != MSGPACK_OBJECT_STR) {
        return wire_fail(error, "status is required, and must be text");
    }
    if (wire_is_word(status, wire_status_word(WIRE_OK))) {
        reply->status = WIRE_OK;
    } else if (wire_is_word(status, wire_status_word(WIRE_REFUSED))) {
        reply->status = WIRE_REFUSED;
    }
    const msgpack_object *reason = wire_find(message, "reason");
    if (reason && reason->type == MSGPACK_OBJECT_STR && reason->via.str.size > 0) {
        size_t length = reason->via.str.size;
        memcpy(reply->reason, reason->via.str.ptr,
               length < WIRE_MAX_REASON_BYTES ? length : WIRE_MAX_REASON_BYTES);
    }
    return true;
}

/* The version is not checked: a shipped game must work with every later daemon. */
bool wire_decode_reply(const void *bytes, size_t length, wire_reply *reply, wire_fault *error) {
    *reply = (wire_reply){.status = WIRE_RETRY, .next = -1, .hud.heap_bytes = -1};
    msgpack_zone zone;
    if (!msgpack_zone_init(&zone, WIRE_MAX_REPLY_BYTES)) {
        return wire_fail(error, "there is no memory to decode the reply");
    }
    msgpack_object message;
    bool valid =
        wire_read_message(bytes, length, WIRE_MAX_REPLY_BYTES, &zone, &message, error) &&
        read_status(&message, reply, error) &&
        wire_read_whole(&message, "next", WIRE_MAX_INTEGER, &reply->next, error) &&
        wire_read_whole(&message, "id", WIRE_MAX_INTEGER, &reply->id, error) &&
        wire_read_whole(&message, "interval_ms", WIRE_MAX_INTEGER, &reply->interval_ms, error) &&
        wire_read_flag(&message, "need_meta", &reply->need_meta, error) &&
        read_hud(&message, &reply->hud, error);
    msgpack_zone_destroy(&zone);
    if (reply->interval_ms > WIRE_MAX_INTERVAL_MS) {
        reply->interval_ms = WIRE_MAX_INTERVAL_MS;
    }
    return valid;
}
