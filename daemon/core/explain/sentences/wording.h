/* Figures and names as they stand in a sentence of a diagnosis. */
#ifndef FRAMEWATCH_WORDING_H
#define FRAMEWATCH_WORDING_H

#include "value.h"
#include "workload.h"

/* To three figures or so, since a diagnosis deals in estimates: 0.31 ms, 6.0 ms, 148 ms. */
phrase say_ms(double duration_us);
phrase say_seconds(double duration_us);
/* Of frames this long: "60" and "11.1", and the same with " FPS". */
phrase say_fps(double period_us);
phrase say_rate(double period_us);
phrase say_bytes(double bytes);
phrase say_share(double share);
phrase say_number(double number);
/* Rounded to two figures: 800, 24,000. */
phrase say_roughly(double number);

/* "update", "the render_thread track", "time in no phase" and so on. */
phrase say_part(const workload *load, const frame_part *part);
/* The part's name for JSON; unknown for time in no phase. */
value part_name(const frame_part *part);
/* The name of a series, or of its type where it has none. */
const char *series_title(const series *column);

#endif
