/* The stack samples of a batch. Each distinct call is listed once, and samples refer to it. */
#ifndef FRAMEWATCH_WIRE_STACKS_H
#define FRAMEWATCH_WIRE_STACKS_H

#include "wire_text.h"

#include <stdbool.h>
#include <stdint.h>

/* A file of machine code: the program or a shared library. */
typedef struct {
    wire_text path;
    wire_text build_id; /* raw bytes; empty if the file has none */
    bool is_program;
} wire_module;

/* A place in a module, or in a script. With neither a module nor a function it is unknown code. */
typedef struct {
    const wire_module *module; /* one of the batch's, or null */
    int64_t offset; /* an address as the file has it; for a caller, the return address less 1 */
    wire_text function;
    wire_text file;
    int64_t line; /* 0 if unknown */
} wire_call;

/* These numbers are sent and stored. */
typedef enum {
    SAMPLE_RUNNING,
    SAMPLE_ON_LOCK,
    SAMPLE_ON_SLEEP,
    SAMPLE_ON_FILE,
    SAMPLE_ON_POLL,
    SAMPLE_ON_OTHER,
    SAMPLE_STATES,
} sample_state;

/* One or more equal samples. */
typedef struct {
    int64_t weight_us; /* the time that they stand for together */
    int64_t count;     /* at least 1 */
    sample_state state;
    wire_text phase;       /* the innermost open one; empty if none */
    const uint16_t *calls; /* indexes of the batch's calls, innermost first */
    size_t call_count;
    size_t unsure_count; /* how many of the outermost calls are a guess */
} wire_sample;

/* All the samples of one frame. It may have none. */
typedef struct {
    int64_t frame;
    const wire_sample *samples;
    size_t sample_count;
} wire_sampled_frame;

typedef struct {
    const wire_module *modules;
    size_t module_count;
    const wire_call *calls;
    size_t call_count;
    /* In rising order. Some may lie before the batch's first frame, if it has frames or is the
     * last. */
    const wire_sampled_frame *frames;
    size_t frame_count;
    /* The latest samples of the unfinished frame. They replace those of the batch before. */
    const wire_sample *open_samples;
    size_t open_sample_count;
} wire_stacks;

#endif
