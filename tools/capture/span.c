#include "span.h"

#include "text.h"

#include <stdlib.h>

/* Not tolower(), since what a file means must not depend on the locale. */
static int folded(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

span span_after(span text, const char *word) {
    const char *found = text_find(text.bytes, text.length, word);
    return found ? span_from(text, (size_t)(found - text.bytes) + strlen(word)) : (span){0};
}

bool span_starts_with(span text, const char *prefix) {
    for (size_t i = 0; prefix[i]; i++) {
        if (i == text.length || folded(text.bytes[i]) != folded(prefix[i])) {
            return false;
        }
    }
    return true;
}

bool span_is(span text, const char *word) {
    return text.length == strlen(word) && span_starts_with(text, word);
}

bool span_ends_with(span text, const char *suffix) {
    size_t length = strlen(suffix);
    return text.length >= length && span_is(span_from(text, text.length - length), suffix);
}

static span skip_punctuation(span text) {
    while (text.length && text.bytes[0] && strchr(" _-()[]", text.bytes[0])) {
        text = span_from(text, 1);
    }
    return text;
}

bool span_names(span header, const char *name) {
    span wanted = span_of(name);
    for (;;) {
        header = skip_punctuation(header);
        wanted = skip_punctuation(wanted);
        if (!header.length || !wanted.length) {
            return header.length == wanted.length;
        }
        if (folded(header.bytes[0]) != folded(wanted.bytes[0])) {
            return false;
        }
        header = span_from(header, 1);
        wanted = span_from(wanted, 1);
    }
}

char *span_import(span text) {
    return text_import(text.bytes, text.length);
}

phrase span_quote(span text) {
    char *imported = span_import(text);
    phrase quoted = quote(imported);
    free(imported);
    return quoted;
}
