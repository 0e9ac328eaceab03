#include "wire_keys.h"
#include "wire_write.h"

#include <math.h>
#include <string.h>

static void write_hud(wire_writer *writer, const wire_hud *hud) {
    wire_map map = wire_write_map(writer);
    wire_write_integer(wire_write_key(&map, "frames"), hud->frames);
    wire_write_number(wire_write_key(&map, "fps"), isfinite(hud->fps) ? hud->fps : 0);
    wire_write_integer(wire_write_key(&map, "mean_us"), hud->mean_us);
    wire_write_integer(wire_write_key(&map, "p50_us"), hud->p50_us);
    wire_write_integer(wire_write_key(&map, "p95_us"), hud->p95_us);
    wire_write_integer(wire_write_key(&map, "p99_us"), hud->p99_us);
    wire_write_integer(wire_write_key(&map, "max_us"), hud->max_us);
    if (hud->heap_bytes >= 0) {
        wire_write_integer(wire_write_key(&map, "heap_bytes"), hud->heap_bytes);
    }
}

bool wire_encode_reply(const wire_reply *reply, void *buffer, size_t capacity, size_t *length) {
    wire_writer writer;
    wire_write_start(&writer, buffer, capacity);
    wire_map map = wire_write_map(&writer);
    const char *status = wire_status_word(reply->status);
    wire_put_integer(&map, "version", WIRE_VERSION);
    wire_put_text(&map, "status", (wire_text){status, strlen(status)});
    wire_put_text(&map, "reason",
                  (wire_text){reply->reason, strnlen(reply->reason, WIRE_MAX_REASON_BYTES)});
    if (reply->next >= 0) {
        wire_write_integer(wire_write_key(&map, "next"), reply->next);
    }
    wire_put_integer(&map, "id", reply->id);
    wire_put_integer(&map, "interval_ms", reply->interval_ms);
    wire_put_flag(&map, "need_meta", reply->need_meta);
    if (reply->hud.frames > 0) {
        write_hud(wire_write_key(&map, "hud"), &reply->hud);
    }
    return wire_write_finish(&writer, length);
}
