/* What the sessions send: standard frames, each a function of its session and its number, so that
 * what was stored can be checked with nothing kept. */
#ifndef FRAMEWATCH_SCRIPT_H
#define FRAMEWATCH_SCRIPT_H

#include "fault.h"
#include "frames.h"
#include "wire.h"

enum {
    SCRIPT_MOST_BATCH_FRAMES = 4096, /* as many as are sure to fit in a batch */
};

typedef struct {
    uint64_t seed;
    int64_t budget_us;
} script;

/* Gives the batch `count` frames from its `first` on, which last until the next call. Returns how
 * long they take. */
int64_t script_fill(const script *self, size_t count, wire_batch *batch);

/* Fails with the first value in `stored` that differs from the script's. */
bool script_check(const script *self, const frames *stored, fault *error);

#endif
