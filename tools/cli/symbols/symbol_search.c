#include "symbol_search.h"

#include "alloc.h"

#include <string.h>
#include <uv.h>

enum {
    MOST_NOTES = 5,
    /* Of a folder. More means that it is not a build's, but something like the whole disk. */
    MOST_CODE_FILES = 2000,
};

typedef struct {
    symbol_files *found;
    report *notes;
    size_t code_files;
    size_t left_out;
} folder_search;

static void remember(symbol_files *found, const char *path, const symbol_file_facts *facts) {
    for (size_t i = 0; i < found->count; i++) {
        symbol_file *other = &found->items[i];
        if (strcmp(other->facts.build_id.text, facts->build_id.text) == 0) {
            if (facts->detail > other->facts.detail) {
                free(other->path);
                *other = (symbol_file){alloc_text(path), *facts};
            }
            return;
        }
    }
    APPEND(found->items, found->count, (symbol_file){alloc_text(path), *facts});
}

static bool take_file(symbol_files *found, const char *path, fault *error) {
    symbol_file_facts facts, shared;
    buffer paths = {0};
    bool ok = symbolizer_describe(path, &facts, &paths, error);
    for (size_t at = 0; ok && at < paths.length;) {
        const char *each = paths.bytes + at;
        at += strlen(each) + 1;
        bool is_last = at >= paths.length;
        ok = is_last || symbolizer_describe(each, &shared, NULL, error);
        if (ok) {
            remember(found, each, is_last ? &facts : &shared);
        }
    }
    buffer_free(&paths);
    return ok;
}

static bool has_suffix(const char *path, const char *suffix) {
    size_t length = strlen(path), own = strlen(suffix);
    return length >= own && strcmp(path + length - own, suffix) == 0;
}

static void search_file(folder_search *search, const char *path) {
    regular_file file;
    fault error;
    /* A build folder has thousands of these, and none is a whole module. */
    if (has_suffix(path, ".o") || has_suffix(path, ".dwo") ||
        !regular_file_open(&file, path, &error)) {
        return;
    }
    bool is_code = code_format_of(&file) != CODE_UNKNOWN;
    regular_file_close(&file);
    search->code_files += is_code;
    if (is_code && !take_file(search->found, path, &error) && search->left_out++ < MOST_NOTES) {
        report_note(search->notes, "Left out %s: %s.", quote(path).text, error.message);
    }
}

static bool is_folder(const char *path, bool follows_link) {
    uv_fs_t request;
    int status = (follows_link ? uv_fs_stat : uv_fs_lstat)(NULL, &request, path, NULL);
    bool is = status == 0 && (request.statbuf.st_mode & S_IFMT) == S_IFDIR;
    uv_fs_req_cleanup(&request);
    return is;
}

/* It follows no link to a folder, so it cannot go round in circles. */
static void search_folder(folder_search *search, const char *folder) {
    uv_fs_t request;
    uv_dirent_t entry;
    int status = uv_fs_scandir(NULL, &request, folder, 0, NULL);
    if (status < 0 && search->left_out++ < MOST_NOTES) {
        report_note(search->notes, "Left out %s: %s.", quote(folder).text, uv_strerror(status));
    }
    while (status >= 0 && search->code_files <= MOST_CODE_FILES &&
           uv_fs_scandir_next(&request, &entry) == 0) {
        buffer path = {0};
        buffer_printf(&path, "%s%s%s", folder, has_suffix(folder, "/") ? "" : "/", entry.name);
        (is_folder(path.bytes, false) ? search_folder : search_file)(search, path.bytes);
        buffer_free(&path);
    }
    uv_fs_req_cleanup(&request);
}

bool symbol_files_find(symbol_files *found, const char *path, report *notes, fault *error) {
    if (!is_folder(path, true)) {
        regular_file file;
        bool ok = regular_file_open(&file, path, error) && take_file(found, path, error);
        regular_file_close(&file);
        return ok || fail_within(error, "cannot add %s", quote(path).text);
    }
    size_t notes_before = notes->note_count;
    symbol_files own = {0};
    folder_search search = {.found = &own, .notes = notes};
    search_folder(&search, path);
    if (search.left_out > MOST_NOTES) {
        report_note(notes, "Left out %zu more in %s.", search.left_out - MOST_NOTES,
                    quote(path).text);
    }
    for (size_t i = 0; i < own.count; i++) {
        remember(found, own.items[i].path, &own.items[i].facts);
    }
    bool has_any = own.count > 0;
    symbol_files_free(&own);
    if (search.code_files > MOST_CODE_FILES) {
        return fail(error, FAULT_LIMIT,
                    "%s has over %d programs and libraries. Name a smaller folder.",
                    quote(path).text, MOST_CODE_FILES);
    }
    return has_any ||
           fail(error, FAULT_NOT_FOUND, "%s has no program, library or debug file with symbols. %s",
                quote(path).text,
                notes->note_count > notes_before ? notes->notes[notes_before] : "");
}

void symbol_files_free(symbol_files *found) {
    for (size_t i = 0; i < found->count; i++) {
        free(found->items[i].path);
    }
    free(found->items);
    *found = (symbol_files){0};
}
