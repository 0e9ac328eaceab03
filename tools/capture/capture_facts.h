/* What every reader of another tool's capture does with the facts that it finds. */
#ifndef FRAMEWATCH_CAPTURE_FACTS_H
#define FRAMEWATCH_CAPTURE_FACTS_H

#include "source_info.h"
#include "span.h"

/* Thirty days. A longer duration is a clock's reading, or in another unit. */
#define MAX_DURATION_US (INT64_C(30) * 24 * 3600 * 1000000)

/* Both cut the text to what a session holds, so that the capture can be imported. */
void capture_set_tag(source_info *info, const char *name, span text);
void capture_add_marker(frames *set, int64_t number, span text);

/* Sets the target from a display's or a game's rate, if that is a plausible one. */
void capture_set_target(source_info *info, double fps);

/* Compares how evenly frames were presented and displayed. Zero it first. */
typedef struct {
    double last_present_ms;
    double last_display_ms;
    double total_ms;
    double present_steps_ms;
    double display_steps_ms;
} pacing_gauge;

void pacing_gauge_add(pacing_gauge *self, double present_ms, double display_ms);
/* Suggests `display_column` if only the presents are uneven, as with frame generation. */
void pacing_gauge_advise(const pacing_gauge *self, const char *display_column, source_info *info);

#endif
