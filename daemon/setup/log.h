/* The daemon's log: a line an event, on standard error. Any thread may write. */
#ifndef FRAMEWATCH_LOG_H
#define FRAMEWATCH_LOG_H

#include "fault.h"

typedef enum {
    LEVEL_ERROR,
    LEVEL_WARNING,
    LEVEL_INFO,
    LEVEL_DEBUG,
} log_level;

bool log_level_parse(const char *name, log_level *level, fault *error);
void log_set_level(log_level most);

/* Control characters in the message are escaped, so names can be passed as they are. */
void log_line(log_level level, const char *format, ...) PRINTF_LIKE(2);

#endif
