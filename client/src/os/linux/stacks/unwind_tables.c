#include "unwind_tables.h"

#include "libunwind_abi.h"
#include "machine.h"
#include "own_memory.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

/* Not libunwind.so.8, and never globally: it would take over the game's C++ exceptions. */
#define LIBRARY "libunwind-" MACHINE_NAME ".so.8"

/* libunwind reads a table a byte at a time, and each read of a module is a system call. */
enum {
    BLOCK_BYTES = 512,
    CACHED_BLOCKS = 251, /* a prime, since a binary search visits blocks at regular distances */
};

struct unwind_tables {
    libunwind_calls calls;
    void *space;
    size_t first_table_field;
    module_list *modules;

    const stack_copy *copy;
    uint32_t era;
    const stack_place *place;
    step_outcome failure; /* the first in this step, or STEP_TAKEN */

    uint64_t block_addresses[CACHED_BLOCKS];
    uint8_t blocks[CACHED_BLOCKS][BLOCK_BYTES];
};

/* ---- What libunwind may ask ---- */

/* Where it is refused something, libunwind may go on with a guess of its own. */
static int refuse(unwind_tables *tables, step_outcome failure, int error) {
    tables->failure = tables->failure == STEP_TAKEN ? failure : tables->failure;
    return error;
}

static bool is_in_module(const module_list *modules, uint64_t address) {
    for (size_t i = 0; i < modules->count; i++) {
        if (address >= modules->items[i].start && address < modules->items[i].end) {
            return true;
        }
    }
    return false;
}

static const uint8_t *module_byte(unwind_tables *tables, uint64_t address) {
    uint64_t start = address - address % BLOCK_BYTES;
    size_t slot = address / BLOCK_BYTES % CACHED_BLOCKS;
    if (tables->block_addresses[slot] != start || start == 0) {
        tables->block_addresses[slot] = 0;
        if (!is_in_module(tables->modules, address) ||
            fwi_own_memory_read(tables->blocks[slot], start, BLOCK_BYTES) != BLOCK_BYTES) {
            return NULL;
        }
        tables->block_addresses[slot] = start;
    }
    return &tables->blocks[slot][address - start];
}

static int access_memory(void *space, uint64_t address, uint64_t *word, int writes, void *user) {
    (void)space, (void)writes;
    unwind_tables *tables = user;
    if (tables->copy && stack_word(tables->copy, address, word)) {
        return 0;
    }
    /* Only instructions are read out of alignment, and only to look for a signal's return. */
    const uint8_t *bytes = module_byte(tables, address - address % sizeof *word);
    if (!bytes) {
        return refuse(tables, STEP_ENDS, LIBUNWIND_INVALID);
    }
    memcpy(word, bytes, sizeof *word);
    *word >>= address % sizeof *word * 8;
    return 0;
}

static int access_register(void *space, int number, uint64_t *word, int writes, void *user) {
    (void)space, (void)writes;
    unwind_tables *tables = user;
    const stack_place *place = tables->place;
    if (number == REGISTER_PC || number == REGISTER_SP) {
        *word = number == REGISTER_PC ? place->pc : place->sp;
    } else if (number == REGISTER_FP && place->knows_fp) {
        *word = place->fp;
    } else if (place->is_innermost && (unsigned)number < REGISTER_PC &&
               tables->copy->known_registers & REGISTER_BIT(number)) {
        *word = tables->copy->registers[number];
    } else {
        return refuse(tables, number == REGISTER_RETURN ? STEP_NEEDS_LINK : STEP_NEEDS_FP,
                      LIBUNWIND_BAD_REGISTER);
    }
    return 0;
}

static int find_function(void *space, uint64_t address, libunwind_function *function,
                         int wants_rules, void *user) {
    enum {
        TABLE_HEADER_BYTES = 12,
    };
    unwind_tables *tables = user;
    const loaded_module *module = fwi_module_at(tables->modules, address, tables->era);
    if (module && module->table) {
        libunwind_table table = {
            .start = module->start, .end = module->end, .format = LIBUNWIND_REMOTE_TABLE};
        uint64_t *fields = table.fields + tables->first_table_field;
        fields[1] = module->table;
        fields[2] = module->table_entries;
        fields[3] = module->table + TABLE_HEADER_BYTES;
        if (tables->calls.search_table(space, address, &table, function, wants_rules, user) == 0) {
            return 0;
        }
    }
    return refuse(tables, STEP_HAS_NO_TABLE, LIBUNWIND_STOP);
}

static void release_function(void *space, libunwind_function *function, void *user) {
    (void)space, (void)function, (void)user;
}

static int find_registered(void *space, uint64_t *list, void *user) {
    (void)space, (void)user;
    *list = 0;
    return LIBUNWIND_NO_INFO;
}

/* ---- Stepping ---- */

void fwi_tables_start(unwind_tables *tables, const stack_copy *copy, uint32_t era) {
    tables->copy = copy;
    tables->era = era;
}

/* Before 1.7, libunwind cannot read the table of an aarch64 function that signs its return address.
 * It then steps by the link register, which is stale, and reports no error. */
static bool can_read_table(unwind_tables *tables) {
    libunwind_cursor cursor;
    libunwind_function function = {0};
    return tables->calls.init_cursor(&cursor, tables->space, tables) == 0 &&
           tables->calls.get_function(&cursor, &function) == 0;
}

/* Each step has a new cursor, so that a guess can come between any two. */
step_outcome fwi_tables_step(unwind_tables *tables, stack_place *place) {
    const libunwind_calls *calls = &tables->calls;
    if (!fwi_module_at(tables->modules, place->pc, tables->era)) {
        return STEP_HAS_NO_TABLE;
    }
    libunwind_cursor cursor;
    stack_place caller = {0};
    tables->place = place;
    tables->failure = STEP_TAKEN;
    bool stepped = calls->init_cursor(&cursor, tables->space, tables) == 0 &&
                   calls->step(&cursor) > 0 &&
                   calls->get_register(&cursor, REGISTER_RETURN, &caller.pc) == 0 &&
                   calls->get_register(&cursor, REGISTER_SP, &caller.sp) == 0 && caller.pc != 0;
    if (!stepped || caller.sp <= place->sp) {
        step_outcome failure = tables->failure;
        if (MACHINE_HAS_LINK_REGISTER && failure != STEP_HAS_NO_TABLE && !can_read_table(tables)) {
            return STEP_NEEDS_FP;
        }
        /* Only on aarch64 can a function, the innermost, take no stack at all. */
        if (failure != STEP_TAKEN || !stepped || !place->is_innermost) {
            return failure != STEP_TAKEN ? failure : STEP_ENDS;
        }
    }
    caller.knows_fp = calls->get_register(&cursor, REGISTER_FP, &caller.fp) == 0;
    caller.pc = (caller.pc & MACHINE_ADDRESS_MASK) - 1;
    *place = caller;
    return STEP_TAKEN;
}

uint64_t fwi_tables_function_start(unwind_tables *tables, uint64_t address) {
    libunwind_function function = {0};
    return find_function(tables->space, address, &function, false, tables) == 0 ? function.start
                                                                                : 0;
}

void fwi_tables_forget(unwind_tables *tables) {
    memset(tables->block_addresses, 0, sizeof tables->block_addresses);
    tables->calls.flush_cache(tables->space, 0, 0);
}

/* ---- Loading libunwind ---- */

/* The library stays loaded, since it keeps pools of memory that nothing frees. */
static bool load_calls(libunwind_calls *calls) {
    static const char names[][sizeof "dwarf_search_unwind_table"] = {LIBUNWIND_CALL_NAMES};
    void *found[sizeof names / sizeof *names];
    _Static_assert(sizeof found == sizeof *calls, "each call has a name");
    void *library = dlopen(LIBRARY, RTLD_NOW | RTLD_LOCAL);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        char name[sizeof "_U" MACHINE_NAME "_" + sizeof *names];
        memcpy(stpcpy(name, "_U" MACHINE_NAME "_"), names[i], sizeof *names);
        found[i] = library ? dlsym(library, name) : NULL;
        if (!found[i]) {
            return false;
        }
    }
    memcpy(calls, found, sizeof found);
    return true;
}

/* The right layout is the one with which libunwind finds a function of its own. */
static bool find_table_layout(unwind_tables *tables) {
    uint64_t known = (uintptr_t)tables->calls.step;
    fwi_modules_refresh(tables->modules);
    tables->era = tables->modules->era;
    tables->first_table_field = 1;
    if (fwi_tables_function_start(tables, known) != known) {
        tables->first_table_field = 0;
    }
    return fwi_tables_function_start(tables, known) == known;
}

unwind_tables *fwi_tables_open(module_list *modules, const char **trouble) {
    const libunwind_accessors accessors = {find_function, release_function, find_registered,
                                           access_memory, access_register,  {0}};
    libunwind_calls calls;
    if (!load_calls(&calls)) {
        *trouble = "No stacks: " LIBRARY " cannot be loaded. Install libunwind8, or ship it with "
                   "the game.";
        return NULL;
    }
    if (!fwi_own_memory_prepare()) {
        *trouble = "No stacks: the system allows neither process_vm_readv nor /proc/self/mem.";
        return NULL;
    }
    unwind_tables *tables = calloc(1, sizeof *tables);
    void *space = tables ? calls.create_space(&accessors, 0) : NULL;
    if (!space) {
        free(tables);
        return NULL;
    }
    tables->calls = calls;
    tables->space = space;
    tables->modules = modules;
    calls.set_caching(space, LIBUNWIND_CACHE_GLOBAL);
    if (!find_table_layout(tables)) {
        *trouble = "No stacks: this version of " LIBRARY " does not work with the client.";
        fwi_tables_close(tables);
        return NULL;
    }
    return tables;
}

void fwi_tables_close(unwind_tables *tables) {
    tables->calls.destroy_space(tables->space);
    free(tables);
}
