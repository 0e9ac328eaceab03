/* unwind_tables.h on Android for arm64, which has no libunwind that an app may load. Each step is
 * by the frame pointer instead, which the system and the NDK keep. It points at a pair of words:
 * the caller's frame pointer, and a return address. */
#include "unwind_tables.h"

#include "call_site.h"
#include "machine.h"
#include "own_memory.h"

#include <link.h>
#include <stdlib.h>

enum {
    WORD_BYTES = sizeof(uint64_t),
    REGISTER_LINK = 30,
};

struct unwind_tables {
    module_list *modules;
    const stack_copy *copy;
    uint32_t era;
};

/* Bionic counts its loads and unloads only from Android 11. */
static int has_load_counts(struct dl_phdr_info *info, size_t size, void *argument) {
    (void)info, (void)argument;
    return size >= offsetof(struct dl_phdr_info, dlpi_subs) + sizeof info->dlpi_subs;
}

unwind_tables *fwi_tables_open(module_list *modules, const char **trouble) {
    if (!dl_iterate_phdr(has_load_counts, NULL)) {
        *trouble = "No stacks: they need Android 11 or later.";
        return NULL;
    }
    if (!fwi_own_memory_prepare()) {
        *trouble = "No stacks: the system allows neither process_vm_readv nor /proc/self/mem.";
        return NULL;
    }
    unwind_tables *tables = calloc(1, sizeof *tables);
    if (tables) {
        tables->modules = modules;
    }
    return tables;
}

void fwi_tables_close(unwind_tables *tables) {
    free(tables);
}

void fwi_tables_forget(unwind_tables *tables) {
    (void)tables;
}

void fwi_tables_start(unwind_tables *tables, const stack_copy *copy, uint32_t era) {
    tables->copy = copy;
    tables->era = era;
}

uint64_t fwi_tables_function_start(unwind_tables *tables, uint64_t address) {
    (void)tables, (void)address;
    return 0;
}

static return_site site_at(const unwind_tables *tables, uint64_t address, uint64_t pc) {
    return_site site = {.address = address & MACHINE_ADDRESS_MASK};
    site.is_in_other_module = fwi_module_at(tables->modules, site.address - 1, tables->era) !=
                              fwi_module_at(tables->modules, pc, tables->era);
    fwi_own_memory_read(&site.code, site.address - sizeof site.code, sizeof site.code);
    return site;
}

step_outcome fwi_tables_step(unwind_tables *tables, stack_place *place) {
    const stack_copy *copy = tables->copy;
    if (!fwi_module_at(tables->modules, place->pc, tables->era)) {
        return STEP_HAS_NO_TABLE;
    }
    if (!place->knows_fp) {
        return place->is_innermost ? STEP_NEEDS_LINK : STEP_NEEDS_FP;
    }
    stack_place caller = {.sp = place->fp + WORD_BYTES + WORD_BYTES, .knows_fp = true};
    uint64_t address = 0;
    if (place->fp >= place->sp && stack_word(copy, place->fp, &caller.fp)) {
        stack_word(copy, place->fp + WORD_BYTES, &address);
    }
    if (place->is_innermost && copy->known_registers & REGISTER_BIT(REGISTER_LINK)) {
        uint64_t link = copy->registers[REGISTER_LINK];
        if (arm64_link_is_caller(place->pc, site_at(tables, link, place->pc),
                                 site_at(tables, address, place->pc))) {
            caller = (stack_place){.sp = place->sp, .fp = place->fp, .knows_fp = true};
            address = link;
        }
    }
    if (address == 0) {
        return STEP_ENDS;
    }
    caller.pc = (address & MACHINE_ADDRESS_MASK) - 1;
    *place = caller;
    return STEP_TAKEN;
}
