/* The stack samples of one frame, and their form as an event.
 *
 * A frame that the game kept has an EVENT_SAMPLES, even if no sample fell in it. The payload has
 * its own modules and calls, so that frames can be trimmed and merged freely. Samples that arrived
 * after their frame was stored lie on a later frame, and say how many frames late they are. */
#ifndef FRAMEWATCH_FRAME_SAMPLES_H
#define FRAMEWATCH_FRAME_SAMPLES_H

#include "buffer.h"
#include "source_info.h"
#include "symbol_table.h"
#include "wire_stacks.h"

#define NO_MODULE SIZE_MAX

typedef struct {
    size_t module; /* NO_MODULE for a script's call, and for unknown code */
    int64_t offset;
    code_name name; /* its function is null unless the game or an import named it */
} sampled_call;

typedef struct {
    int64_t weight_us; /* of all `count` samples together */
    int64_t count;
    sample_state state;
    char *phase;   /* empty if none was open */
    size_t *calls; /* indexes of the frame's calls, innermost first */
    size_t call_count;
    size_t unsure_count; /* how many of the outermost calls are a guess */
} stack_sample;

/* It owns everything in it, and each array is grown by APPEND. A zeroed one is empty. */
typedef struct {
    code_module *modules;
    size_t module_count;
    sampled_call *calls;
    size_t call_count;
    stack_sample *samples;
    size_t sample_count;
} frame_samples;

/* Leaves it empty. */
void frame_samples_free(frame_samples *self);

/* Appends the payload. docs/storage.md gives the layout. */
void frame_samples_encode(const frame_samples *self, buffer *out);
/* Replaces `self`. The bytes may come from anywhere: if they are damaged, it is left empty. */
bool frame_samples_decode(const void *bytes, size_t length, frame_samples *self);

/* Adds the samples of `frame` as an event on `carrier`, which is that frame or a later one. */
void frames_add_samples(frames *set, int64_t carrier, int64_t frame, const frame_samples *added);
/* The frame in which an EVENT_SAMPLES was taken. */
int64_t samples_frame(const frame_event *samples);

/* Adds the modules, and each address that has no name of its own. */
void frame_samples_list_addresses(const frame_samples *self, symbol_table *table);
/* The same for every sampled frame of a block. */
void frames_list_addresses(const frames *set, symbol_table *table);
/* And for a session's hang. */
void source_info_list_addresses(const source_info *info, symbol_table *table);

/* Writes the table's names into the calls, so that they need no table. An address with inlined
 * calls becomes several calls, and what no longer fits the limits of one frame stays as it was. */
void frame_samples_take_names(frame_samples *self, const symbol_table *names);
/* The same for a payload. One that is damaged stays as it is. */
void frame_samples_write_names(buffer *payload, const symbol_table *names);

/* "lock", "sleep", "file", "poll" or "other"; null for any other state. */
const char *sample_blocked_on(sample_state state);

#endif
