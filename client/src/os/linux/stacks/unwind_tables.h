/* One step from a function to its caller, by the tables that compilers write for exceptions.
 *
 * libunwind reads the tables, through its interface for other processes. All that it sees of memory
 * is the copy of the stack and the modules, and no address can make it crash. */
#ifndef FRAMEWATCH_UNWIND_TABLES_H
#define FRAMEWATCH_UNWIND_TABLES_H

#include "modules.h"

/* A function's place in the stack. */
typedef struct {
    uint64_t pc; /* in a caller, the return address less 1, which lies within the call */
    uint64_t sp;
    uint64_t fp;
    bool knows_fp;
    bool is_innermost; /* so the copy's other registers hold too */
} stack_place;

typedef enum {
    STEP_TAKEN,
    STEP_ENDS, /* this is the outermost call, or the last that the copy holds */
    STEP_NEEDS_FP,
    STEP_NEEDS_LINK, /* aarch64's register for the return address */
    STEP_HAS_NO_TABLE,
} step_outcome;

typedef struct unwind_tables unwind_tables;

/* It borrows the list. */
unwind_tables *fwi_tables_open(module_list *modules, const char **trouble);
void fwi_tables_close(unwind_tables *tables);
/* After the list has changed. */
void fwi_tables_forget(unwind_tables *tables);

/* The calls below are about this copy, taken in that era. */
void fwi_tables_start(unwind_tables *tables, const stack_copy *copy, uint32_t era);
/* Changes the place only if the step is taken. */
step_outcome fwi_tables_step(unwind_tables *tables, stack_place *place);
/* Where the function around an address starts, or 0. */
uint64_t fwi_tables_function_start(unwind_tables *tables, uint64_t address);

#endif
