#include "session_set.h"

#include "alloc.h"

static bool find_newest(catalog *sources, const source_name *name, session_set *set, fault *error) {
    source *newest = sources->open(sources, name, &(file_options){0}, error);
    if (!newest) {
        return false;
    }
    APPEND(set->infos, set->count, source_info_copy(&newest->info));
    source_close(newest);
    return true;
}

bool session_set_find(catalog *sources, const char *spelling, set_rule rule, session_set *set,
                      fault *error) {
    *set = (session_set){0};
    if (!spelling) {
        return sources->list(sources, NULL, &set->infos, &set->count, error);
    }
    source_name name;
    if (!source_name_parse(spelling, &name, error)) {
        return false;
    }
    bool ok;
    if (name.kind == NAME_FILE) {
        ok = fail(error, FAULT_USAGE,
                  "%s names a file, and this command is for sessions; 'import' makes one of it",
                  quote(spelling).text);
    } else if (name.kind == NAME_LAST || (rule == SET_NAMED && name.kind != NAME_TAGS)) {
        ok = find_newest(sources, &name, set, error);
    } else {
        /* Opening says why nothing fits. */
        ok = sources->list(sources, &name, &set->infos, &set->count, error) &&
             (set->count > 0 || rule == SET_ANY || find_newest(sources, &name, set, error));
    }
    source_name_free(&name);
    return ok;
}

void session_set_free(session_set *set) {
    source_info_free_all(set->infos, set->count);
    *set = (session_set){0};
}
