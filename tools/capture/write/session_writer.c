/* Writes a session file, which keeps everything that a session has. */
#include "capture_writer.h"

#include "frame_samples.h"
#include "session_stream.h"

typedef struct {
    FILE *file;
    buffer pending;
    symbol_table sampled;
} session_output;

static bool write_block(void *context, const frames *block, fault *error) {
    session_output *out = context;
    session_stream_add(block, FORMAT_NEWEST, &out->pending);
    frames_list_addresses(block, &out->sampled);
    return capture_writer_drain(&out->pending, out->file, error);
}

static bool write_session(const frame_feed *feed, FILE *file, fault *error) {
    session_output out = {.file = file};
    session_stream_begin(feed->info, FORMAT_NEWEST, &out.pending);
    bool ok = feed->scan(feed->context, write_block, &out, error);
    if (ok && feed->names) {
        session_stream_add_names(feed->names, &out.sampled, FORMAT_NEWEST, &out.pending);
    }
    if (ok) {
        session_stream_end(&out.pending);
        ok = capture_writer_drain(&out.pending, file, error);
    }
    buffer_free(&out.pending);
    symbol_table_free(&out.sampled);
    return ok;
}

const capture_writer SESSION_WRITER = {"session", ".fws", true, write_session};
