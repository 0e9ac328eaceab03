/* unwinder.h on Linux. Each step is by the unwind tables where it can be. Two things stop that.
 *
 * A blocked thread's copy has no frame pointer, and a function that was built with one needs it. It
 * points at a pair of words: the caller's frame pointer, and a return address. Say the function
 * starts by reserving 200 bytes. Then the pair is 200 bytes above the stack pointer, past at most a
 * few saved registers. A pair that is found there is sure.
 *
 * Some code has no table, such as a JIT's. Its frame pointer is followed if it leads to such a
 * pair.
 *
 * Failing those, the stack is searched for a word that points just past a call. That may be left
 * over from a call which has long returned, so every caller from there on counts as a guess. */
#include "unwinder.h"

#include "machine.h"
#include "own_memory.h"
#include "unwind_tables.h"

#include <stdlib.h>

enum {
    WORD_BYTES = sizeof(uint64_t),
    PROLOGUE_BYTES = 96,
    /* x86-64 saves up to five registers below the pair, and one more for alignment. */
    SAVED_WORDS = MACHINE_HAS_LINK_REGISTER ? 0 : 6,
    SEARCHED_WORDS = 1024,
};

struct stack_unwinder {
    unwind_tables *tables;
    module_list modules;
};

typedef struct {
    stack_unwinder *unwinder;
    const stack_copy *copy;
    uint32_t era;
    stack_place place;
    unwound_call *calls;
    size_t count, capacity;
    size_t sure_count; /* SIZE_MAX until the first guess */
} stack_walk;

static loaded_module *module_at(const stack_walk *walk, uint64_t address) {
    return fwi_module_at(&walk->unwinder->modules, address, walk->era);
}

static void add_call(stack_walk *walk, uint64_t address) {
    loaded_module *module = module_at(walk, address);
    /* Nothing tells one call in unknown code from the next. */
    bool repeats = !module && walk->count > 0 && !walk->calls[walk->count - 1].module;
    if (!repeats && walk->count < walk->capacity) {
        walk->calls[walk->count++] =
            module ? (unwound_call){&module->module, address - module->bias} : (unwound_call){0};
    }
}

static void start_guessing(stack_walk *walk) {
    walk->sure_count = walk->sure_count < walk->count ? walk->sure_count : walk->count;
}

static bool follows_call(uint64_t address, uint64_t *target) {
    uint64_t code;
    return fwi_own_memory_read(&code, address - sizeof code, sizeof code) == sizeof code &&
           fwi_machine_ends_with_call(code, address, target);
}

/* The word above `pair`, or 0. */
static uint64_t return_address_of(const stack_walk *walk, uint64_t pair) {
    uint64_t word;
    stack_word(walk->copy, pair + WORD_BYTES, &word);
    return word & MACHINE_ADDRESS_MASK;
}

/* On aarch64 the stack pointer does not follow from the pair. GCC keeps it at the caller's own
 * pair, and Clang's tables do not need it. */
static void leave_by_pair(stack_walk *walk, uint64_t pair, bool holds_fp) {
    stack_place caller = {.pc = return_address_of(walk, pair) - 1, .sp = pair + 2 * WORD_BYTES};
    caller.knows_fp = stack_word(walk->copy, pair, &caller.fp) && holds_fp;
    if (MACHINE_HAS_LINK_REGISTER && caller.fp > pair) {
        caller.sp = caller.fp;
        caller.knows_fp = true;
    }
    walk->place = caller;
}

/* The first pair from `from` up whose return address could be that of a call to `function`, which
 * is 0 if it is not known. Up to `trusted`, any call will do: it may have gone to a function that
 * ended by jumping to this one. Returns 0 if there is none. */
static uint64_t search_for_pair(const stack_walk *walk, uint64_t from, uint64_t trusted,
                                uint64_t function, uint64_t *target) {
    for (uint64_t pair = from; pair < from + (uint64_t)SEARCHED_WORDS * WORD_BYTES;
         pair += WORD_BYTES) {
        uint64_t address = return_address_of(walk, pair);
        const loaded_module *module = module_at(walk, address);
        if (module && follows_call(address, target) &&
            (pair <= trusted || !function || !*target || *target == function ||
             module != module_at(walk, function))) {
            return pair;
        }
    }
    return 0;
}

/* On aarch64 a function that calls nothing keeps its return address in a register, which a blocked
 * thread's copy lacks. The first pair is then its caller's, and the call before that pair's return
 * address says which function the caller is. */
static bool step_without_link(stack_walk *walk) {
    uint64_t target = 0, sp = walk->place.sp;
    uint64_t pair = search_for_pair(walk, sp, 0, 0, &target);
    if (pair != sp) {
        start_guessing(walk);
    }
    if (pair) {
        bool is_function = fwi_tables_function_start(walk->unwinder->tables, target) == target;
        add_call(walk, is_function ? target : 0);
        leave_by_pair(walk, pair, true);
    }
    return pair != 0;
}

static bool step_by_pair(stack_walk *walk) {
    stack_place *place = &walk->place;
    uint64_t function = fwi_tables_function_start(walk->unwinder->tables, place->pc);
    uint8_t code[PROLOGUE_BYTES];
    size_t count = place->pc - function < sizeof code ? place->pc - function : sizeof code;
    uint64_t frame_bytes, target;
    bool is_plain =
        fwi_machine_frame_bytes(code, fwi_own_memory_read(code, function, count), &frame_bytes);
    uint64_t lowest = place->sp + frame_bytes;
    /* The frame pointer is known if it was only the table that could not be read. */
    if (MACHINE_HAS_LINK_REGISTER && place->knows_fp && place->fp >= lowest) {
        lowest = place->fp;
    }
    uint64_t trusted = is_plain ? lowest + (uint64_t)SAVED_WORDS * WORD_BYTES : 0;
    uint64_t pair = search_for_pair(walk, lowest, trusted, function, &target);
    if (pair > trusted) {
        start_guessing(walk);
    }
    if (pair) {
        leave_by_pair(walk, pair, true);
    }
    return pair != 0;
}

static bool step_without_table(stack_walk *walk) {
    const stack_place *place = &walk->place;
    uint64_t target;
    /* A fiber's first function returns to an address that no call left. */
    if (!place->is_innermost && !follows_call(place->pc + 1, &target)) {
        return false;
    }
    start_guessing(walk);
    if (place->knows_fp && place->fp >= place->sp &&
        follows_call(return_address_of(walk, place->fp), &target)) {
        leave_by_pair(walk, place->fp, true);
        return true;
    }
    uint64_t pair = search_for_pair(walk, place->sp - WORD_BYTES, 0, 0, &target);
    if (pair) {
        leave_by_pair(walk, pair, false);
    }
    return pair != 0;
}

static bool step(stack_walk *walk) {
    switch (fwi_tables_step(walk->unwinder->tables, &walk->place)) {
    case STEP_TAKEN:
        return true;
    case STEP_NEEDS_FP:
        return step_by_pair(walk);
    case STEP_NEEDS_LINK:
        return walk->place.is_innermost && step_without_link(walk);
    case STEP_HAS_NO_TABLE:
        return step_without_table(walk);
    default:
        return false;
    }
}

size_t fwi_unwind(stack_unwinder *unwinder, const stack_copy *copy, uint32_t era,
                  unwound_call *calls, size_t capacity, size_t *sure_count) {
    stack_walk walk = {
        unwinder, copy, era, .calls = calls, .capacity = capacity, .sure_count = SIZE_MAX};
    walk.place = (stack_place){.pc = copy->registers[REGISTER_PC],
                               .sp = copy->registers[REGISTER_SP],
                               .fp = copy->registers[REGISTER_FP],
                               .knows_fp = copy->known_registers & REGISTER_BIT(REGISTER_FP),
                               .is_innermost = true};
    fwi_tables_start(unwinder->tables, copy, era);
    /* A step in unknown code may add no call, so it is the steps that are counted. */
    for (size_t steps = 0; copy->known_registers && steps < 2 * capacity; steps++) {
        add_call(&walk, walk.place.pc);
        if (walk.count == capacity || !step(&walk)) {
            break;
        }
    }
    start_guessing(&walk);
    *sure_count = walk.sure_count;
    return walk.count;
}

uint32_t fwi_unwinder_refresh(stack_unwinder *unwinder) {
    if (fwi_modules_refresh(&unwinder->modules)) {
        fwi_tables_forget(unwinder->tables);
    }
    return unwinder->modules.era;
}

stack_unwinder *fwi_unwinder_open(const char **trouble) {
    stack_unwinder *unwinder = calloc(1, sizeof *unwinder);
    unwind_tables *tables = unwinder ? fwi_tables_open(&unwinder->modules, trouble) : NULL;
    if (!tables) {
        free(unwinder);
        return NULL;
    }
    unwinder->tables = tables;
    return unwinder;
}

void fwi_unwinder_close(stack_unwinder *unwinder) {
    fwi_tables_close(unwinder->tables);
    free(unwinder);
}
