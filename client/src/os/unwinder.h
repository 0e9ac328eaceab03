/* Turns a copy of a stack into calls. One thread at a time may use an unwinder. */
#ifndef FRAMEWATCH_UNWINDER_H
#define FRAMEWATCH_UNWINDER_H

#include "stack_probe.h"
#include "wire_limits.h"

enum {
    MODULE_PATH_BYTES = 512,
};

/* A file of machine code. Unused bytes are zero, so two can be compared whole. */
typedef struct {
    char path[MODULE_PATH_BYTES];
    uint8_t build_id[WIRE_MAX_BUILD_ID_BYTES];
    uint8_t build_id_bytes;
    bool is_program;
} module_name;

typedef struct {
    module_name name;
    uint8_t number; /* for the caller's own use; 0 until it sets it */
} code_module;

typedef struct {
    code_module *module; /* null for code in no file, such as a JIT's. Lasts until a refresh */
    uint64_t offset;     /* as in wire_call */
} unwound_call;

/* A word of the stack, if the copy holds it. */
static inline bool stack_word(const stack_copy *copy, uint64_t address, uint64_t *word) {
    uint64_t index = (address - copy->address) / sizeof *word;
    bool held = address % sizeof *word == 0 && index < copy->word_count;
    *word = held ? copy->words[index] : 0;
    return held;
}

typedef struct stack_unwinder stack_unwinder;

/* It may load a library, so call it from a thread of the game's, during set-up. */
stack_unwinder *fwi_unwinder_open(const char **trouble);
/* Notices the libraries that were loaded and unloaded. It may wait for the system's loader.
 *
 * An address can belong to one library, and a moment later to another. So each refresh starts an
 * era, which it returns. Note the era in which a copy is taken, and unwind it in a later one. */
uint32_t fwi_unwinder_refresh(stack_unwinder *unwinder);
/* Innermost first. Returns how many calls it found, of which the first `sure_count` are no guess.
 */
size_t fwi_unwind(stack_unwinder *unwinder, const stack_copy *copy, uint32_t era,
                  unwound_call *calls, size_t capacity, size_t *sure_count);
void fwi_unwinder_close(stack_unwinder *unwinder);

#endif
