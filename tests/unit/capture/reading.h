/* Reads captures from memory, for the tests in this folder. */
#ifndef FRAMEWATCH_READING_H
#define FRAMEWATCH_READING_H

#include "capture.h"
#include "harness.h"
#include "span.h"

typedef struct {
    bool ok;
    fault error;
    source_info info;
    frames frames;
    buffer notes; /* a line each */
} reading;

/* Each result lasts until the next. `options` may be null. */
const reading *try_reading(span bytes, const file_options *options);
const reading *read_file(const char *path, const file_options *options);
/* These fail the test unless the text is read, or is refused. */
const reading *read_with(const char *text, const file_options *options);
const reading *read_text(const char *text);
const char *refusal(const char *text);

/* The values as "16000 ? 0.5", with ? for unknown. The series must exist. */
const char *frame_times(const reading *read);
const char *values_of(const reading *read, series_type type, const char *name);
/* Everything that the frames hold, for comparing two sets. */
const char *spelled(const frames *set);

#endif
