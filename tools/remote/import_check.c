/* Tries a source against the limits of a session, before any of it is sent. */
#include "import_batches.h"

#include "alloc.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    wire_decoder *decoder;
    char *encoded;
    frames names; /* every series so far */
} checker;

static bool check_names(checker *self, const wire_batch *batch, fault *error) {
    for (series_type type = 0; series_type_is_named(type); type++) {
        size_t count = 0;
        for (size_t i = 0; i < batch->column_count; i++) {
            if (batch->columns[i].type == series_type_to_wire(type)) {
                frames_ensure_series(&self->names, type, batch->columns[i].name.bytes);
            }
        }
        for (size_t i = 0; i < self->names.series_count; i++) {
            count += self->names.series[i].type == type;
        }
        if (count > series_type_limit(type)) {
            return fail(error, FAULT_LIMIT,
                        "it has %zu %ss, and a session holds %zu. Remove some columns.", count,
                        series_type_name(type), series_type_limit(type));
        }
    }
    return true;
}

/* The daemon's own decoder is the judge. */
static bool check_batch(void *context, const wire_batch *batch, fault *error) {
    checker *self = context;
    size_t length;
    wire_batch decoded;
    wire_fault refusal = {"one frame is too large for a batch"};
    if (!check_names(self, batch, error)) {
        return false;
    }
    return (wire_encode_batch(batch, self->encoded, WIRE_MAX_BATCH_BYTES, &length) &&
            wire_decode_batch(self->decoder, self->encoded, length, &decoded, &refusal)) ||
           fail(error, FAULT_LIMIT, "from frame %" PRId64 ", it is past a session's limits: %s",
                batch->first, refusal.message);
}

bool import_check(source *from, fault *error) {
    checker self = {.decoder = alloc_checked(wire_decoder_new()),
                    .encoded = alloc_zeroed(WIRE_MAX_BATCH_BYTES, 1)};
    bool ok = import_batches(from, check_batch, &self, error);
    wire_decoder_free(self.decoder);
    free(self.encoded);
    frames_free(&self.names);
    return ok;
}
