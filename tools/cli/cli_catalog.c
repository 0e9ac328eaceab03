/* The CLI's sources: files, and sessions fetched from the daemon. */
#include "cli.h"

#include "capture.h"
#include "session_stream.h"

#include <string.h>

typedef struct {
    buffer bytes;
    size_t position;
} fetched_stream;

static bool read_fetched(void *context, void *bytes, size_t length, fault *error) {
    fetched_stream *from = context;
    if (length > from->bytes.length - from->position) {
        return fail(error, FAULT_CONNECTION, "the daemon sent only part of the session.");
    }
    memcpy(bytes, buffer_text(&from->bytes) + from->position, length);
    from->position += length;
    return true;
}

static source *fetch_session(const cli *self, const char *spelling, fault *error) {
    fetched_stream from = {0};
    source *opened = NULL;
    if (console_fetch(&self->console, (const char *[]){":dump", spelling}, 2, &from.bytes, error)) {
        opened = session_stream_read(read_fetched, &from, error);
    }
    buffer_free(&from.bytes);
    return opened;
}

static source *open_source(catalog *sources, const source_name *name, const file_options *options,
                           fault *error) {
    const cli *self = (const cli *)sources;
    if (name->kind != NAME_FILE) {
        return fetch_session(self, name->spelling, error);
    }
    if (self->in_console && strcmp(name->text, "-") == 0) {
        fail(error, FAULT_USAGE, "standard input holds the console's commands. Name a file.");
        return NULL;
    }
    return capture_open(name->text, options, error);
}

cli cli_new(const char *address) {
    return (cli){.sources = {.open = open_source}, .console = console_client_for(address)};
}
