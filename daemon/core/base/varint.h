/* Whole numbers in as few bytes as they need, seven bits a byte, lowest first. */
#ifndef FRAMEWATCH_VARINT_H
#define FRAMEWATCH_VARINT_H

#include "buffer.h"
#include "text.h"

#include <stdint.h>
#include <string.h>

enum {
    VARINT_MAX_BYTES = 10,
};

/* Frame numbers, times and amounts go no higher, so that they are exact in a double. */
#define LARGEST_EXACT (UINT64_C(1) << 53)

/* Signed numbers are folded, so that small ones of either sign are short. */
static inline uint64_t zigzag(int64_t number) {
    return (uint64_t)number << 1 ^ (number < 0 ? UINT64_MAX : 0);
}

static inline int64_t unzigzag(uint64_t folded) {
    return (int64_t)(folded >> 1 ^ (0 - (folded & 1)));
}

/* It may write one byte past the end that it returns, within VARINT_MAX_BYTES of `to`. Most numbers
 * take one byte or two, at random, so those two cases share a path. */
static inline char *varint_write(char *to, uint64_t number) {
    if (number < 1 << 14) {
        uint64_t has_more = number >= 0x80;
        to[0] = (char)((number & 0x7f) | has_more << 7);
        to[1] = (char)(number >> 7);
        return to + 1 + has_more;
    }
    for (; number >= 0x80; number >>= 7) {
        *to++ = (char)(number | 0x80);
    }
    *to++ = (char)number;
    return to;
}

static inline void varint_add(buffer *out, uint64_t number) {
    char *end = varint_write(buffer_reserve(out, VARINT_MAX_BYTES), number);
    buffer_resize(out, (size_t)(end - out->bytes));
}

/* A length, then the bytes. */
static inline void varint_add_bytes(buffer *out, const void *bytes, size_t length) {
    varint_add(out, length);
    buffer_add(out, bytes, length);
}

static inline void varint_add_text(buffer *out, const char *text) {
    varint_add_bytes(out, text, strlen(text));
}

/* Reading past the end sets `failed` and gives zeros, so a caller checks once, at its end. */
typedef struct {
    const unsigned char *at;
    const unsigned char *end;
    bool failed;
} cursor;

static inline cursor cursor_over(const void *bytes, size_t length) {
    return (cursor){bytes, length > 0 ? (const unsigned char *)bytes + length : bytes, false};
}

static inline size_t cursor_left(const cursor *in) {
    return (size_t)(in->end - in->at);
}

static inline uint64_t cursor_varint(cursor *in) {
    if (cursor_left(in) >= 2 && (in->at[0] & in->at[1]) < 0x80) {
        uint64_t low = in->at[0], high = in->at[1], has_more = low >> 7;
        in->at += 1 + has_more;
        return (low & 0x7f) | (high << 7 & (0 - has_more));
    }
    uint64_t number = 0;
    for (int shift = 0; shift < 64 && in->at < in->end; shift += 7) {
        number |= (uint64_t)(*in->at & 0x7f) << shift;
        if (*in->at++ < 0x80) {
            return number;
        }
    }
    in->failed = true;
    return 0;
}

/* A number that may not be above `most`. */
static inline uint64_t cursor_at_most(cursor *in, uint64_t most) {
    uint64_t number = cursor_varint(in);
    in->failed |= number > most;
    return in->failed ? 0 : number;
}

/* The inverse of varint_add_bytes(). */
static inline cursor cursor_bytes(cursor *in) {
    uint64_t length = cursor_varint(in);
    in->failed |= length > cursor_left(in);
    cursor part = cursor_over(in->at, in->failed ? 0 : (size_t)length);
    in->at = part.end;
    return part;
}

/* The inverse of varint_add_text(), made valid. The caller frees it. */
static inline char *cursor_text(cursor *in) {
    cursor text = cursor_bytes(in);
    return text_import((const char *)text.at, cursor_left(&text));
}

#endif
