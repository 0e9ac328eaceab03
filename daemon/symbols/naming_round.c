#include "naming_round.h"

#include "alloc.h"
#include "kept_symbols.h"
#include "log.h"

#include <string.h>

enum {
    /* Of one module. So many take about 100 MB while they are read. */
    MOST_ADDRESSES = 250000,
    /* A small piece compresses badly, so past this many they are written again as one. */
    MOST_PIECES = 16,
};

void naming_work_free(naming_work *work) {
    symbol_table_free(&work->addresses);
    free(work->sessions);
    *work = (naming_work){0};
}

static bool differs(const char *left, const char *right) {
    return strcmp(left ? left : "", right ? right : "") != 0;
}

static bool has_every_line(const symbol_table *all) {
    size_t i = 0;
    while (i < all->address_count && symbol_address_has_line(&all->addresses[i])) {
        i++;
    }
    return i == all->address_count;
}

/* Returns whether any address gained by it. */
static bool read_symbols(const symbol_search *search, stored_names *known, size_t first,
                         bool *is_unreadable) {
    symbol_table *all = &known->table, asked = {0};
    code_module file = all->modules[0].file;
    file.path = known->local_path ? known->local_path : file.path;
    symbol_table_module(&asked, &file);
    for (size_t i = first; i < all->address_count; i++) {
        if (!symbol_address_has_line(&all->addresses[i])) {
            symbol_table_address(&asked, 0, all->addresses[i].offset);
        }
    }
    bool has_gained = false;
    if (asked.address_count > 0) {
        *is_unreadable = !symbolizer_name(search, &asked);
        symbol_table_set_problem(all, 0, asked.modules[0].problem);
    }
    for (size_t i = first; i < all->address_count; i++) {
        const symbol_address *found = symbol_table_find(&asked, &file, all->addresses[i].offset);
        has_gained |= symbol_table_improve(all, i, found);
    }
    symbol_table_free(&asked);
    return has_gained;
}

static bool save(store *sessions, const naming_work *work, const stored_names *known,
                 size_t old_count, bool is_rewritten, fault *error) {
    const symbol_table *all = &known->table;
    symbol_table added = {0};
    symbol_table_module(&added, &all->modules[0].file);
    for (size_t i = old_count; i < all->address_count; i++) {
        symbol_table_address(&added, 0, all->addresses[i].offset);
    }
    symbol_table_fill(&added, all);
    const symbol_table *changed = added.address_count > 0 ? &added : NULL;
    changed = is_rewritten || (changed && known->pieces >= MOST_PIECES) ? all : changed;
    bool ok =
        store_save_names(sessions, known, changed, work->sessions, work->session_count, error);
    symbol_table_free(&added);
    return ok;
}

void naming_round(store *sessions, const naming_work *work, symbol_search search,
                  const char *local_path, bool *is_unreadable) {
    const code_module *file = &work->addresses.modules[0].file;
    stored_names known;
    fault error;
    /* Names that cannot be loaded are written afresh. */
    bool is_rewritten =
        !store_load_names(sessions, file, work->sessions[0], &known, &error) || known.pieces == 0;
    symbol_table *all = &known.table;
    size_t old_count = all->address_count;
    for (size_t i = 0; i < work->addresses.address_count && all->address_count < MOST_ADDRESSES;
         i++) {
        symbol_table_address(all, 0, work->addresses.addresses[i].offset);
    }

    /* Without a build id, the file was only known to be the game's while it was held. */
    if (local_path ? differs(local_path, known.local_path)
                   : !file->build_id[0] && known.local_path) {
        free(known.local_path);
        known.local_path = local_path ? alloc_text(local_path) : NULL;
        is_rewritten = true;
    }
    int64_t kept_unix_us = kept_symbols_added_unix_us(search.kept_folder, file->build_id);
    bool rereads = work->rereads || kept_unix_us != known.kept_unix_us;
    is_rewritten |= kept_unix_us != known.kept_unix_us;
    known.kept_unix_us = kept_unix_us;

    char *old_problem = alloc_text(all->modules[0].problem ? all->modules[0].problem : "");
    search.is_local = known.local_path != NULL;
    if (!search.is_local && kept_unix_us == 0) {
        symbol_table_set_problem(all, 0, "its symbols are not on the daemon's machine");
    } else if (rereads || !*is_unreadable || !old_problem[0]) {
        bool has_gained = read_symbols(&search, &known, rereads ? 0 : old_count, is_unreadable);
        is_rewritten |= has_gained && rereads;
    }
    if (has_every_line(all)) {
        symbol_table_set_problem(all, 0, NULL);
    }
    if (all->address_count >= MOST_ADDRESSES) {
        symbol_table_set_problem(
            all, 0, phrase_of("only %d of a module's addresses are named", MOST_ADDRESSES).text);
    }
    const char *problem = all->modules[0].problem;
    if (differs(problem, old_problem)) {
        is_rewritten = true;
        log_line(*is_unreadable ? LEVEL_WARNING : LEVEL_DEBUG, "the symbols of %s: %s", file->path,
                 problem ? problem : "complete");
    }
    if (!*search.cancelled && !save(sessions, work, &known, old_count, is_rewritten, &error)) {
        log_line(LEVEL_WARNING, "cannot store the names in %s: %s", file->path, error.message);
    }
    free(old_problem);
    stored_names_free(&known);
}
