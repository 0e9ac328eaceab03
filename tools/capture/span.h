/* Borrowed bytes with no terminator: a line or a cell. */
#ifndef FRAMEWATCH_SPAN_H
#define FRAMEWATCH_SPAN_H

#include "text.h"

#include <stdbool.h>
#include <string.h>

typedef struct {
    const char *bytes;
    size_t length;
} span;

static inline span span_of(const char *text) {
    return (span){text, strlen(text)};
}

static inline span span_of_buffer(const buffer *text) {
    return (span){buffer_text(text), text->length};
}

static inline span span_from(span text, size_t offset) {
    return (span){text.bytes + offset, text.length - offset};
}

static inline bool span_equals(span text, span other) {
    return text.length == other.length && memcmp(text.bytes, other.bytes, text.length) == 0;
}

/* Without the spaces and tabs at either end. */
static inline span span_trim(span text) {
    while (text.length && (text.bytes[0] == ' ' || text.bytes[0] == '\t')) {
        text = span_from(text, 1);
    }
    while (text.length &&
           (text.bytes[text.length - 1] == ' ' || text.bytes[text.length - 1] == '\t')) {
        text.length--;
    }
    return text;
}

/* Takes from `rest` what comes before the next separator, or all of it. */
static inline span span_take(span *rest, char separator) {
    const char *end = memchr(rest->bytes, separator, rest->length);
    span part = {rest->bytes, end ? (size_t)(end - rest->bytes) : rest->length};
    *rest = span_from(*rest, part.length + (end != NULL));
    return part;
}

/* What follows the first `word` in the text. Its bytes are null if there is none. */
span span_after(span text, const char *word);

/* These three ignore letter case. */
bool span_is(span text, const char *word);
bool span_starts_with(span text, const char *prefix);
bool span_ends_with(span text, const char *suffix);

/* Whether a header is this name, whatever its case, spaces, underscores and brackets. */
bool span_names(span header, const char *name);

/* As text_import() and quote(). */
char *span_import(span text);
phrase span_quote(span text);

#endif
