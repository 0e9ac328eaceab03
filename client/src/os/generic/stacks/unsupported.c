/* stack_probe.h and unwinder.h where stacks cannot be sampled. Neither of them opens. */
#include "thread_probe.h"
#include "unwinder.h"

#define UNSUPPORTED "No stacks: the client cannot sample them on this system or processor."

stack_probe *fwi_stack_probe_open(stack_sink *sink, const char **trouble) {
    (void)sink;
    *trouble = UNSUPPORTED;
    return NULL;
}

uint32_t fwi_stack_probe_admit_thread(void) {
    return fwi_probe_this_thread();
}

const char *fwi_stack_probe_look(stack_probe *probe, uint32_t thread, uint64_t now_ns) {
    (void)probe, (void)thread, (void)now_ns;
    return UNSUPPORTED;
}

void fwi_stack_probe_close(stack_probe *probe) {
    (void)probe;
}

stack_unwinder *fwi_unwinder_open(const char **trouble) {
    *trouble = UNSUPPORTED;
    return NULL;
}

uint32_t fwi_unwinder_refresh(stack_unwinder *unwinder) {
    (void)unwinder;
    return 0;
}

size_t fwi_unwind(stack_unwinder *unwinder, const stack_copy *copy, uint32_t era,
                  unwound_call *calls, size_t capacity, size_t *sure_count) {
    (void)unwinder, (void)copy, (void)era, (void)calls, (void)capacity;
    *sure_count = 0;
    return 0;
}

void fwi_unwinder_close(stack_unwinder *unwinder) {
    (void)unwinder;
}
