/* Decides whose samples are worth unwinding and sending. It sees each frame once, and its only
 * clock is their lengths.
 *
 * Slow frames are kept: those that are late, and those that ran far longer than usual before they
 * waited. So are some others, to compare with. These are picked by counting frames, without a look
 * at them, so they are a fair draw: about eight a second at the start, falling to one a second, and
 * four a second after a slow frame.
 *
 * Each kind has an allowance of calls, which refills with time. That bounds the bytes sent. A game
 * that is slow in every frame spends only half of its allowance on that, so its hitches are still
 * kept. */
#ifndef FRAMEWATCH_PICKER_H
#define FRAMEWATCH_PICKER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    PICK_NONE,
    PICK_USUAL,
    PICK_SLOW,
    PICK_SLOW_AS_USUAL, /* late, like the frames around it */
} frame_pick;

typedef struct {
    double length_ns;
    double running_ns; /* by its samples */
    double budget_ns;
} picked_frame;

/* Starts as zeros. */
typedef struct {
    double age_ns;
    double usual_length_ns;
    double usual_running_ns;
    double eager_until_ns;
    uint64_t frames_to_skip, frames_to_pick;
    double usual_calls_spent, slow_calls_spent;
    uint64_t dice;
} frame_picker;

frame_pick fwi_pick_frame(frame_picker *picker, const picked_frame *frame);
/* What it cost to keep the frame that was just picked. */
void fwi_pick_charge(frame_picker *picker, frame_pick pick, size_t calls);

#endif
