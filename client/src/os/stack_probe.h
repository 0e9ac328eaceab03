/* Copies of one thread's registers and stack, taken while it runs and while it is blocked. Taking
 * one is cheap and interrupts no wait. unwinder.h turns it into calls later, if it is wanted. */
#ifndef FRAMEWATCH_STACK_PROBE_H
#define FRAMEWATCH_STACK_PROBE_H

#include "os.h"
#include "wire_stacks.h"

/* Any wait of 30 ms is seen three times, even if a look is 3 ms late. No usual frame rate is a
 * multiple of this one, so the looks do not keep falling on one part of the frame. */
#define STACK_LOOK_NS (9 * NS_PER_MS)

enum {
    /* Holds the whole stack of most games, and the innermost calls of any. */
    STACK_COPY_WORDS = 32 * 1024 / sizeof(uint64_t),
    STACK_COPY_REGISTERS = 33,
};

typedef struct {
    sample_state state;
    uint64_t weight_ns;
    uint64_t count;

    /* The rest is the system's own. With no register known, the sample has no calls. */
    uint64_t known_registers; /* a bit for each */
    uint64_t registers[STACK_COPY_REGISTERS];
    uint64_t address; /* where words[0] was */
    size_t word_count;
    uint64_t words[STACK_COPY_WORDS];
} stack_copy;

/* Where a probe puts its copies. `begin` and `end` may run in a signal handler. */
typedef struct stack_sink stack_sink;
struct stack_sink {
    /* Null if no sample of that thread is wanted now. */
    stack_copy *(*begin)(stack_sink *sink, uint32_t thread);
    /* A copy that is not `whole` is thrown away. */
    void (*end)(stack_sink *sink, stack_copy *copy, bool whole);
    /* The thread is still in the wait of the last blocked sample. False if it needs a new copy. */
    bool (*repeat)(stack_sink *sink, uint64_t weight_ns);
};

typedef struct stack_probe stack_probe;

/* A `trouble` says what cannot be sampled and why. It is a literal that fits in a tag. */
stack_probe *fwi_stack_probe_open(stack_sink *sink, const char **trouble);
/* Lets probes sample the calling thread, and returns its number. Only the first call on a thread
 * locks, allocates or makes system calls. */
uint32_t fwi_stack_probe_admit_thread(void);
/* Call it every STACK_LOOK_NS, from one thread. It samples `thread` from now on, or none for 0.
 * Returns the trouble, or null. */
const char *fwi_stack_probe_look(stack_probe *probe, uint32_t thread, uint64_t now_ns);
/* When it returns, the sink is no longer in use. */
void fwi_stack_probe_close(stack_probe *probe);

#endif
