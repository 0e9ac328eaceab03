#include "capture_writer.h"

#include "alloc.h"
#include "span.h"

#include <errno.h>

static const capture_writer *const WRITERS[] = {&CSV_WRITER, &SESSION_WRITER, &TRACE_WRITER,
                                                &COLLAPSED_WRITER, &PPROF_WRITER};

static bool scan_source(void *context, frames_visitor visit, void *visit_context, fault *error) {
    source *from = context;
    return from->scan(from, ALL_FRAMES, visit, visit_context, error);
}

frame_feed frame_feed_of(source *from) {
    return (frame_feed){&from->info, scan_source, from, from};
}

static const capture_writer *offer_choices(const char *problem, const char *subject, fault *error) {
    buffer choices = {0};
    for (size_t i = 0; i < COUNT_OF(WRITERS); i++) {
        buffer_printf(&choices, "%s--format %s (%s)", i ? " or " : "", WRITERS[i]->name,
                      WRITERS[i]->extension);
    }
    fail(error, FAULT_USAGE, "%s %s. Give %s.", problem, quote(subject).text, choices.bytes);
    buffer_free(&choices);
    return NULL;
}

const capture_writer *capture_writer_named(const char *name, fault *error) {
    for (size_t i = 0; i < COUNT_OF(WRITERS); i++) {
        if (span_is(span_of(name), WRITERS[i]->name)) {
            return WRITERS[i];
        }
    }
    return offer_choices("there is no format", name, error);
}

const capture_writer *capture_writer_for_path(const char *path, fault *error) {
    for (size_t i = 0; i < COUNT_OF(WRITERS); i++) {
        if (span_ends_with(span_of(path), WRITERS[i]->extension)) {
            return WRITERS[i];
        }
    }
    return offer_choices("no format has the extension of", path, error);
}

bool capture_writer_drain(buffer *pending, FILE *file, fault *error) {
    bool written = fwrite(buffer_text(pending), 1, pending->length, file) == pending->length;
    buffer_resize(pending, 0);
    return written || fail(error, FAULT_STORAGE, "cannot write the file: %s", strerror(errno));
}
