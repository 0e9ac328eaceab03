/* Finds the files that `symbols add` should keep, among the paths that it was given. */
#ifndef FRAMEWATCH_SYMBOL_SEARCH_H
#define FRAMEWATCH_SYMBOL_SEARCH_H

#include "report.h"
#include "symbolizer.h"

typedef struct {
    char *path;
    symbol_file_facts facts;
} symbol_file;

/* One for each build: the one that says most. A zeroed one is empty. */
typedef struct {
    symbol_file *items;
    size_t count;
} symbol_files;

/* Adds a file, or the debug file that it leads to, or all that a folder holds. It fails if the path
 * gives none. What it has to leave out of a folder becomes a note. */
bool symbol_files_find(symbol_files *found, const char *path, report *notes, fault *error);
void symbol_files_free(symbol_files *found);

#endif
