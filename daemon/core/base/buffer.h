/* A growing run of bytes or text. A zeroed buffer is an empty one. */
#ifndef FRAMEWATCH_BUFFER_H
#define FRAMEWATCH_BUFFER_H

#include "fault.h"

#include <stdarg.h>
#include <stddef.h>

typedef struct {
    char *bytes; /* null, or followed by a NUL that `length` does not count */
    size_t length;
    size_t capacity;
} buffer;

void buffer_add(buffer *out, const void *bytes, size_t length);
/* The same, in the shape of a callback for json_dump_callback(). */
int buffer_sink(const char *bytes, size_t length, void *out);
void buffer_add_text(buffer *out, const char *text);
void buffer_printf(buffer *out, const char *format, ...) PRINTF_LIKE(2);
void buffer_vprintf(buffer *out, const char *format, va_list arguments);

/* Room for `length` more bytes at the end. Follow with buffer_resize() for those written. */
char *buffer_reserve(buffer *out, size_t length);
/* Sets the length, within what is written or reserved. */
void buffer_resize(buffer *out, size_t length);
/* Removes the first `length` bytes. */
void buffer_consume(buffer *out, size_t length);

/* Replaces the contents. A copy of an empty buffer holds no memory. */
void buffer_copy(buffer *out, const buffer *from);

/* The contents as a string, never null. */
const char *buffer_text(const buffer *out);
void buffer_free(buffer *out);

#endif
