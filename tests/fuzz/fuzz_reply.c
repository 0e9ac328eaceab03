/* A reply, as the client decodes it. Whatever is accepted must survive being encoded again. */
#include "fuzz_checks.h"
#include "wire.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    wire_reply reply, again;
    wire_fault error = {""};
    if (!wire_decode_reply(bytes, length, &reply, &error)) {
        HOLDS(error.message[0] && memchr(error.message, '\0', sizeof error.message));
        return 0;
    }
    HOLDS(memchr(reply.reason, '\0', sizeof reply.reason));
    HOLDS(reply.next >= -1 && reply.id >= 0 && reply.hud.frames >= 0);
    HOLDS(reply.interval_ms >= 0 && reply.interval_ms <= WIRE_MAX_INTERVAL_MS);

    char encoded[WIRE_MAX_REPLY_BYTES];
    HOLDS(wire_encode_reply(&reply, encoded, sizeof encoded, &length));
    HOLDS(wire_decode_reply(encoded, length, &again, &error));
    HOLDS(again.status == reply.status && again.next == reply.next && again.id == reply.id);
    HOLDS(again.need_meta == reply.need_meta && strcmp(again.reason, reply.reason) == 0);
    return 0;
}
