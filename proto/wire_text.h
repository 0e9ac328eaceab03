/* Text as the messages hold it. */
#ifndef FRAMEWATCH_WIRE_TEXT_H
#define FRAMEWATCH_WIRE_TEXT_H

#include <stddef.h>

/* Borrowed bytes with no terminator. They need not be valid UTF-8. */
typedef struct {
    const char *bytes;
    size_t length;
} wire_text;

#endif
