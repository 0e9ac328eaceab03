/* Holds the copies of the frame thread's stack until it is known whether they are wanted. Each is
 * labelled with the frame and phase that it was taken in.
 *
 * A probe fills slots, even from a signal handler, so they are claimed without a lock. The lowest
 * free slot goes first, which keeps a healthy game within a few warm ones. If all are taken, the
 * sample is lost. One thread reads and frees them. */
#ifndef FRAMEWATCH_COPY_POOL_H
#define FRAMEWATCH_COPY_POOL_H

#include "record.h"

enum {
    POOL_SLOTS = 48,
};

typedef struct {
    uint64_t frame;
    uint64_t start_ticks; /* a frame that a pause interrupts has the number of the next */
    uint64_t age_ticks;
    uint32_t era;
    uint8_t phase;
    bool is_script; /* the copy's words are then the text of its stack */
    stack_copy copy;
} copy_slot;

/* Starts as zeros. */
typedef struct {
    stack_sink sink;
    frame_recorder *recorder;
    _Atomic uint32_t era;             /* the unwinder's */
    _Atomic uint64_t claimed, filled; /* a bit for each slot */
    _Atomic(copy_slot *) last_wait;
    _Atomic bool has_scripts; /* one has given a sample */
    copy_slot slots[POOL_SLOTS];
} copy_pool;

void fwi_pool_init(copy_pool *pool, frame_recorder *recorder);
/* As fw_script_stack. */
void fwi_pool_add_script(copy_pool *pool, const char *stack, uint64_t ns, uint32_t samples);
/* Lists the slots that are filled now, and returns how many. */
size_t fwi_pool_list(copy_pool *pool, copy_slot *slots[POOL_SLOTS]);
void fwi_pool_free(copy_pool *pool, copy_slot *slot);

#endif
