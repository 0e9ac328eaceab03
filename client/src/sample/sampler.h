/* Samples the frame thread's stack through every frame, and keeps what explains the slow ones.
 *
 *     stack_probe -> copy_pool -> keeper: picker, unwinder, tally -> stack_store -> batch
 *
 * The sampler has a thread, which wakes every 9 ms. It lets the probe look at the frame thread, and
 * then lets the keeper deal with the frames that have finished. The sender catches up with it
 * before each step, so a frame is never sent without the samples that it is going to have. */
#ifndef FRAMEWATCH_SAMPLER_H
#define FRAMEWATCH_SAMPLER_H

#include "record.h"

typedef struct stack_sampler stack_sampler;

/* Before the first frame. It sets the trouble if it has only scripts' samples to keep, and is then
 * null if it cannot even keep those. */
stack_sampler *fwi_sampler_start(record_region *region, const char **trouble);
/* On the sender, which is about to use the ring up to `head`. Brings the region's stacks up to
 * date. Returns the latest trouble, or null. */
const char *fwi_sampler_catch_up(stack_sampler *self, uint64_t head, double ns_per_tick);
/* As fw_script_stack, from any thread. */
void fwi_sampler_add_script(stack_sampler *self, const char *stack, uint64_t ns, uint32_t samples);
/* Accepts null. */
void fwi_sampler_stop(stack_sampler *self);

#endif
