#include "function_name.h"

#include "alloc.h"

#include <string.h>

#define HAVE_DECL_BASENAME 1 /* or libiberty.h declares it again, in conflict with glibc */
#include <libiberty/demangle.h>

bool function_name_is_mangled(const char *symbol) {
    return strncmp(symbol, "_Z", 2) == 0 || strncmp(symbol, "_R", 2) == 0;
}

/* A list, since a dot alone may be part of the name, as in Go's main.update. */
static void cut_suffixes(char *name) {
    static const char *const SUFFIXES[] = {
        "@",          ".cold",       ".part.",   ".isra.", ".constprop.",
        ".lto_priv.", ".localalias", ".__uniq.", ".llvm.",
    };
    for (size_t i = 0; i < COUNT_OF(SUFFIXES); i++) {
        char *found = strstr(name, SUFFIXES[i]);
        if (found && found > name) {
            *found = '\0';
        }
    }
}

void function_name_add(buffer *out, const char *symbol) {
    static const char *const NOISE[] = {
        "(anonymous namespace)::", "`anonymous namespace'::", "[abi:cxx11]"};
    char *bare = alloc_text(symbol);
    cut_suffixes(bare);
    /* These two may be linked into any program, as libiberty's cplus_demangle() may not. Rust goes
     * first, since its older names are C++'s too, with a hash at the end. */
    char *demangled = rust_demangle(bare, DMGL_NO_OPTS);
    demangled = demangled ? demangled : cplus_demangle_v3(bare, DMGL_ANSI);
    char *name = demangled ? demangled : bare;
    for (size_t i = 0; i < COUNT_OF(NOISE); i++) {
        for (char *found; (found = strstr(name, NOISE[i]));) {
            const char *rest = found + strlen(NOISE[i]);
            memmove(found, rest, strlen(rest) + 1);
        }
    }
    buffer_add_text(out, name);
    free(demangled);
    free(bare);
}
