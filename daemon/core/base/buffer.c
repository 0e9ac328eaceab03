#include "buffer.h"

#include "alloc.h"

#include <stdio.h>
#include <string.h>

char *buffer_reserve(buffer *out, size_t length) {
    size_t needed = out->length + length + 1;
    if (!out->bytes || needed > out->capacity) {
        size_t grown = out->capacity + out->capacity / 2 + 64;
        out->capacity = needed > grown ? needed : grown;
        out->bytes = alloc_resize(out->bytes, out->capacity, 1);
        out->bytes[out->length] = '\0';
    }
    return out->bytes + out->length;
}

void buffer_resize(buffer *out, size_t length) {
    out->length = length;
    if (out->bytes) {
        out->bytes[length] = '\0';
    }
}

void buffer_add(buffer *out, const void *bytes, size_t length) {
    if (length > 0) {
        memcpy(buffer_reserve(out, length), bytes, length);
        buffer_resize(out, out->length + length);
    }
}

int buffer_sink(const char *bytes, size_t length, void *out) {
    buffer_add(out, bytes, length);
    return 0;
}

void buffer_add_text(buffer *out, const char *text) {
    buffer_add(out, text, strlen(text));
}

void buffer_vprintf(buffer *out, const char *format, va_list arguments) {
    enum {
        USUAL_BYTES = 64
    };
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(buffer_reserve(out, USUAL_BYTES), USUAL_BYTES + 1, format, arguments);
    if (length > USUAL_BYTES) {
        vsnprintf(buffer_reserve(out, (size_t)length), (size_t)length + 1, format, again);
    }
    va_end(again);
    buffer_resize(out, out->length + (length > 0 ? (size_t)length : 0));
}

void buffer_printf(buffer *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(out, format, arguments);
    va_end(arguments);
}

void buffer_consume(buffer *out, size_t length) {
    if (length > 0) {
        memmove(out->bytes, out->bytes + length, out->length - length);
        buffer_resize(out, out->length - length);
    }
}

void buffer_copy(buffer *out, const buffer *from) {
    buffer_free(out);
    if (from->length > 0) {
        buffer_add(out, from->bytes, from->length);
    }
}

const char *buffer_text(const buffer *out) {
    return out->bytes ? out->bytes : "";
}

void buffer_free(buffer *out) {
    free(out->bytes);
    *out = (buffer){0};
}
