/* What every reader of another tool's capture does with the facts that it finds. */
#ifndef FRAMEWATCH_CAPTURE_FACTS_H
#define FRAMEWATCH_CAPTURE_FACTS_H

#include "decimal.h"
#include "source_info.h"
#include "span.h"

/* Thirty days. A longer duration is a clock's reading, or in another unit. */
#define MAX_DURATION_US (INT64_C(30) * 24 * 3600 * 1000000)

/* How often something happened, and where first. */
typedef struct {
    int64_t count;
    int64_t line;
} occurrences;

static inline void occurrences_add(occurrences *seen, int64_t line) {
    seen->line = seen->count++ ? seen->line : line;
}

/* Both cut the text to what a session holds, so that the capture can be imported. */
void capture_set_tag(source_info *info, const char *name, span text);
void capture_add_marker(frames *set, int64_t number, span text);

/* Sets the target from a display's or a game's rate, if that is a plausible one. */
void capture_set_target(source_info *info, double fps);
/* Adds the note "WHAT: COUNT.", or "WHAT: COUNT, from line N." Nothing for a count of 0. */
void capture_note_count(source_info *info, const char *what, int64_t count);
void capture_note_rows(source_info *info, const char *what, occurrences rows);

/* Whole microseconds, or unknown if it is no duration. */
double capture_duration_us(const decimal *milliseconds);

/* PresentMon's CPU busy time is all of a frame but Present(). That is work if the game waits in
 * Present(), as for vsync. A limiter waits outside it, and then busy time fills every frame. */
void capture_drop_busy_if_waiting(frames *set, source_info *info);

#endif
