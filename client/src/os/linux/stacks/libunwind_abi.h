/* The part of libunwind's binary interface that the client uses, as of libunwind.so.8.
 *
 * The library is loaded at run time, and may be another version than the builder had. Its headers
 * would tie the client to one, because a struct changed in 1.6 under the same soname. A test checks
 * these declarations against the headers. */
#ifndef FRAMEWATCH_LIBUNWIND_ABI_H
#define FRAMEWATCH_LIBUNWIND_ABI_H

#include <stddef.h>
#include <stdint.h>

enum {
    LIBUNWIND_BAD_REGISTER = -3,
    LIBUNWIND_STOP = -5,
    LIBUNWIND_INVALID = -8,
    LIBUNWIND_NO_INFO = -10,
    LIBUNWIND_CACHE_GLOBAL = 1,
    LIBUNWIND_REMOTE_TABLE = 2,
};

typedef struct {
    uint64_t opaque[512];
} libunwind_cursor;

typedef struct {
    uint64_t start;
    uint64_t rest[15];
} libunwind_function;

typedef struct {
    void *links[2];
    uint64_t start, end;
    uint64_t global_pointer;
    int32_t format;
    /* A name, the table's base, its length in words and its address. From 1.6 on, another word
     * comes before them. */
    uint64_t fields[5];
} libunwind_table;

typedef struct {
    int (*find_function)(void *space, uint64_t address, libunwind_function *, int wants_rules,
                         void *user);
    void (*release_function)(void *space, libunwind_function *, void *user);
    int (*find_registered)(void *space, uint64_t *list, void *user);
    int (*access_memory)(void *space, uint64_t address, uint64_t *word, int writes, void *user);
    int (*access_register)(void *space, int number, uint64_t *word, int writes, void *user);
    void *unused[11];
} libunwind_accessors;

/* In the order of LIBUNWIND_CALL_NAMES. */
typedef struct {
    void *(*create_space)(const libunwind_accessors *, int byte_order);
    void (*destroy_space)(void *space);
    int (*set_caching)(void *space, int policy);
    void (*flush_cache)(void *space, uint64_t start, uint64_t end);
    int (*init_cursor)(libunwind_cursor *, void *space, void *user);
    int (*step)(libunwind_cursor *);
    int (*get_register)(libunwind_cursor *, int number, uint64_t *word);
    int (*get_function)(libunwind_cursor *, libunwind_function *);
    int (*search_table)(void *space, uint64_t address, libunwind_table *, libunwind_function *,
                        int wants_rules, void *user);
} libunwind_calls;

#define LIBUNWIND_CALL_NAMES                                                                       \
    "create_addr_space", "destroy_addr_space", "set_caching_policy", "flush_cache", "init_remote", \
        "step", "get_reg", "get_proc_info", "dwarf_search_unwind_table"

#endif
