/* The program and its libraries, as they lie in memory. */
#ifndef FRAMEWATCH_MODULES_H
#define FRAMEWATCH_MODULES_H

#include "unwinder.h"

enum {
    MOST_LOADED_MODULES = 1024,
};

typedef struct {
    code_module module;
    bool has_whole_path;
    uint32_t first_era;  /* in a copy from before this, its addresses may have been another's */
    uint64_t bias;       /* an address in memory, less the same in the file */
    uint64_t start, end; /* of all its segments */
    uint64_t table;      /* its .eh_frame_hdr, or 0 */
    uint32_t table_entries;
} loaded_module;

/* Starts as zeros. */
typedef struct {
    uint32_t era;
    uint64_t loads, unloads; /* the loader's counts */
    size_t count;
    struct {
        uint64_t start, end;
    } code[MOST_LOADED_MODULES]; /* apart from the rest, so that a search reads little memory */
    loaded_module items[MOST_LOADED_MODULES];
} module_list;

/* Starts a new era, and says whether the list has changed. */
bool fwi_modules_refresh(module_list *list);
/* The module whose code was at this address in that era, or null. */
loaded_module *fwi_module_at(module_list *list, uint64_t address, uint32_t era);

#endif
