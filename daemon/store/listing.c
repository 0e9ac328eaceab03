/* Finds sessions by name, each time on a connection of its own. */
#include "store_parts.h"

#include "alloc.h"
#include "os_file.h"

#include <stdio.h>

#define NEWEST_FIRST "SELECT " SESSION_COLUMNS " FROM sessions WHERE id <= ? ORDER BY id DESC"

/* Rows lag behind for frames that are not merged yet. Memory is read before the rows, because a
 * session leaves memory only once its row is up to date. */
static source_info *copy_open_counts(store *self, size_t *count) {
    uv_mutex_lock(&self->memory_lock);
    *count = self->open.count;
    source_info *counts = alloc_zeroed(*count, sizeof *counts);
    for (size_t i = 0; i < *count; i++) {
        counts[i] = ((const open_session *)self->open.entries[i])->info; /* its strings go unused */
    }
    uv_mutex_unlock(&self->memory_lock);
    return counts;
}

static int compare_ids(const void *a, const void *b) {
    int64_t left = ((const source_info *)a)->id, right = ((const source_info *)b)->id;
    return (left > right) - (left < right);
}

static void update_counts(source_info *info, const source_info *open) {
    if (open && open->range.end >= info->range.end) {
        info->state = open->state;
        info->range = open->range;
        info->frame_count = open->frame_count;
        info->dropped = open->dropped;
        info->begin_us = open->begin_us;
        info->end_us = open->end_us;
    }
}

bool store_list(store *self, const source_name *name, source_info **infos, size_t *count,
                fault *error) {
    *infos = NULL;
    *count = 0;
    size_t open_count = 0;
    source_info *open = copy_open_counts(self, &open_count);
    qsort(open, open_count, sizeof *open, compare_ids);
    database db;
    bool ok = database_open(&db, self->path, false, error);
    sqlite3_stmt *rows =
        ok ? database_query(&db, "SELECT " SESSION_COLUMNS " FROM sessions ORDER BY id", NULL) : 0;
    while (ok && database_row(&db, rows)) {
        source_info info = {0};
        session_row_read(&db, rows, &info);
        if (name && !source_name_fits(name, &info)) {
            source_info_free(&info);
            continue;
        }
        update_counts(&info, bsearch(&info, open, open_count, sizeof *open, compare_ids));
        APPEND(*infos, *count, info);
    }
    ok = ok && database_finish(&db, error);
    database_close(&db);
    free(open);
    if (!ok) {
        source_info_free_all(*infos, *count);
        *infos = NULL;
        *count = 0;
    }
    return ok;
}

static bool fail_to_find(const source_name *name, const char *nearest_app, fault *error) {
    if (name->kind == NAME_LAST) {
        return fail(error, FAULT_NOT_FOUND,
                    "there are no sessions yet; start a game, or try 'framewatch-demo coins'");
    }
    const char *kind = name->kind == NAME_APP    ? "of the app "
                       : name->kind == NAME_TAGS ? "with the tags "
                                                 : "";
    return fail(error, FAULT_NOT_FOUND, "there is no session %s%s.%s 'sessions' lists them.", kind,
                name->kind == NAME_ID ? name->text : quote(name->text).text,
                suggestion_phrase(&(suggestion){.best = nearest_app}, "").text);
}

bool listing_find_newest(database *db, const source_name *name, int64_t *id, fault *error) {
    suggestion nearest = {.typed = name->text};
    char nearest_app[sizeof(phrase)];
    if (name->kind == NAME_APP) {
        suggestion_offer(&nearest, "last");
    }
    *id = 0;
    sqlite3_stmt *rows = database_query(
        db, NEWEST_FIRST, WITH(INTEGER(name->kind == NAME_ID ? name->id : INT64_MAX)));
    for (bool goes_on = true; goes_on && database_row(db, rows);) {
        source_info info = {0};
        session_row_read(db, rows, &info);
        *id = source_name_fits(name, &info) ? info.id : 0;
        if (name->kind == NAME_APP && info.app) {
            suggestion_offer(&nearest, info.app);
        }
        if (info.app && nearest.best == info.app) {
            snprintf(nearest_app, sizeof nearest_app, "%s", info.app);
            nearest.best = nearest_app;
        }
        source_info_free(&info);
        goes_on = *id == 0 && name->kind != NAME_ID;
    }
    return database_finish(db, error) && (*id != 0 || fail_to_find(name, nearest.best, error));
}

static int64_t file_bytes(const char *path, const char *suffix) {
    buffer name = {0};
    buffer_printf(&name, "%s%s", path, suffix);
    int64_t bytes = os_file_bytes(name.bytes);
    buffer_free(&name);
    return bytes > 0 ? bytes : 0;
}

bool store_measure(store *self, store_usage *usage, fault *error) {
    *usage = (store_usage){.bytes = file_bytes(self->path, "") + file_bytes(self->path, "-wal")};
    database db;
    bool ok = database_open(&db, self->path, false, error);
    if (ok) {
        sqlite3_stmt *rows = database_query(
            &db,
            "SELECT count(*), total(is_game AND is_ended), total(is_game AND NOT is_ended) FROM "
            "(SELECT json_extract(info, '$.imported') IS NULL AS is_game, "
            "json_extract(info, '$.state') = 'ended' AS is_ended FROM sessions)",
            NULL);
        while (database_row(&db, rows)) {
            usage->sessions = sqlite3_column_int64(rows, 0);
            usage->ended = sqlite3_column_int64(rows, 1);
            usage->unended = sqlite3_column_int64(rows, 2);
        }
        ok = database_finish(&db, error);
    }
    database_close(&db);
    return ok;
}
