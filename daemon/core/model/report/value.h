/* One value in a report, with the unit that decides how it is written. */
#ifndef FRAMEWATCH_VALUE_H
#define FRAMEWATCH_VALUE_H

#include "text.h"

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    UNIT_PLAIN,   /* 3, 0.25 */
    UNIT_ID,      /* 12345: a frame number or an id, as it would be typed */
    UNIT_COUNT,   /* 12,345 */
    UNIT_MS,      /* 16.67 ms */
    UNIT_SECONDS, /* 2.1 s, 3 min 20 s, 5 h 02 min */
    UNIT_FPS,     /* 59.9 */
    UNIT_SHARE,   /* 0.62 in JSON, 62% in text */
    UNIT_CHANGE,  /* 0.062 in JSON, +6.2% in text */
    UNIT_BYTES,   /* 41.3 MB */
    UNIT_BYTES_PER_S,
    UNIT_TIME,  /* Unix microseconds; RFC 3339 UTC in JSON, local time in text */
    UNIT_CLOCK, /* the same, and in text only the time of day, to the millisecond */
} unit;

typedef enum {
    VALUE_UNKNOWN, /* n/a in text, null in JSON */
    VALUE_NUMBER,
    VALUE_TEXT,
    VALUE_FLAG,
    VALUE_REPORT, /* a nested object, in JSON only */
    VALUE_LIST,   /* an array, in JSON only */
} value_kind;

typedef struct report report;
typedef struct value_list value_list;

typedef struct {
    value_kind kind;
    unit unit;
    union {
        double number;
        const char *text; /* a report copies it */
        bool flag;
        const report *nested;   /* from report_child() */
        const value_list *list; /* from report_list() */
    };
} value;

/* NaN, an infinity and a null string give an unknown value. */
value value_unknown(void);
value value_number(double number, unit in);
value value_id(int64_t id);
value value_count(int64_t count);
value value_ms(double duration_us);
value value_seconds(double duration_us);
value value_text(const char *text);
value value_flag(bool flag);
value value_report(const report *nested);
value value_of_list(const value_list *list);

/* The value as text shows it, with its unit. For sentences. */
phrase value_phrase(value shown);
/* Such as "1 frame" or "1,200 frames". */
phrase counted(int64_t count, const char *one, const char *several);

#endif
