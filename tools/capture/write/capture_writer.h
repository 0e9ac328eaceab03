/* Writes frames to a file. */
#ifndef FRAMEWATCH_CAPTURE_WRITER_H
#define FRAMEWATCH_CAPTURE_WRITER_H

#include "buffer.h"
#include "source.h"

#include <stdio.h>

/* What to write. A writer may scan it more than once. */
typedef struct {
    const source_info *info;
    bool (*scan)(void *context, frames_visitor visit, void *visit_context, fault *error);
    void *context;
    source *names; /* names the addresses in its stacks; or null */
} frame_feed;

/* All of a source, which it borrows. */
frame_feed frame_feed_of(source *from);

typedef struct {
    const char *name; /* as --format spells it */
    const char *extension;
    bool is_binary;
    bool (*write)(const frame_feed *feed, FILE *file, fault *error);
} capture_writer;

extern const capture_writer COLLAPSED_WRITER;
extern const capture_writer CSV_WRITER;
extern const capture_writer PPROF_WRITER;
extern const capture_writer SESSION_WRITER;
extern const capture_writer TRACE_WRITER;

/* Both fail with the choices if there is no such format. */
const capture_writer *capture_writer_named(const char *name, fault *error);
const capture_writer *capture_writer_for_path(const char *path, fault *error);

/* For writers: moves what `pending` holds to the file. */
bool capture_writer_drain(buffer *pending, FILE *file, fault *error);

#endif
