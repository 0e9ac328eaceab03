/* The client's log. Any thread may note a misuse without a lock, and the sender words it later. */
#ifndef FRAMEWATCH_CLIENT_LOG_H
#define FRAMEWATCH_CLIENT_LOG_H

#include "framewatch.h"
#include "recorder.h"

typedef enum {
    MISUSE_WRONG_ID,
    MISUSE_UNMATCHED_END,
    MISUSE_MISSING_END,
    MISUSE_TOO_DEEP,
    MISUSE_BAD_NAME,
    MISUSE_TOO_MANY_NAMES,
    MISUSE_LONG_TEXT,
    MISUSE_TOO_MANY_MARKERS,
    MISUSE_LATE_TRACK,
    MISUSE_WRONG_ROLE,
    MISUSE_BAD_TARGET,
    MISUSE_BAD_WINDOW,
    MISUSE_BAD_TAGS,
    MISUSE_LONG_TOKEN,
    MISUSE_COUNT,
} misuse;

typedef struct {
    _Atomic uint32_t claimed; /* a bit for each misuse */
    _Atomic uint32_t unlogged;
    char subjects[MISUSE_COUNT][WIRE_MAX_NAME_BYTES + 1];
} misuse_log;

/* Only the first of each kind counts. `subject` is what the message names. */
void fwi_misuse(fw_client *fw, misuse kind, const char *subject);

/* Copies as many whole UTF-8 characters as fit. False if that is not all of them. */
bool fwi_copy_text(char *target, size_t capacity, const char *text);
/* The same, where a cut is a misuse. */
void fwi_copy_or_cut(fw_client *fw, char *target, size_t capacity, const char *text);

/* On the sender, without the lock. A warning or error that repeats the last message is left out. */
#if defined(__GNUC__) && !defined(_WIN32)
__attribute__((format(printf, 3, 4)))
#endif
void fwi_log(fw_client *fw, fw_log_level level, const char *format, ...);
void fwi_log_misuses(fw_client *fw);

#endif
