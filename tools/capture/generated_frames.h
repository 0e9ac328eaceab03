/* Frames that a driver or a library made up between the game's own, in PresentMon's data. */
#ifndef FRAMEWATCH_GENERATED_FRAMES_H
#define FRAMEWATCH_GENERATED_FRAMES_H

#include "source_info.h"

/* A zeroed one has seen nothing. */
typedef struct {
    int64_t count;     /* of those left out */
    bool is_labelled;  /* the file itself calls some of them generated */
    double pending_ms; /* what their presents took since the game's last frame */

    /* How evenly the frames that were kept were presented, and displayed. */
    double last_present_ms, last_display_ms;
    double total_ms, present_steps_ms, display_steps_ms;
} generated_frames;

/* For each row, one of these. `present_ms` is its time since the present before, and
 * `is_same_present` says that it repeats the present of the row before. The second returns what to
 * add to the row's time, to make it the time since the game's last frame. */
void generated_frames_leave_out(generated_frames *self, double present_ms, bool is_same_present);
double generated_frames_keep(generated_frames *self, double present_ms, bool is_same_present);

/* For the frames that were kept. DLSS and FSR present theirs as the game's, which shows only here.
 */
void generated_frames_gauge(generated_frames *self, double present_ms, double display_ms);

/* Notes what was left out or suspected. `display_column` is null if the file has none. */
void generated_frames_note(const generated_frames *self, const char *display_column,
                           source_info *info);

#endif
