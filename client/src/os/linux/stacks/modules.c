/* The loader counts its loads and unloads, and adds each library at the end of its list. So if
 * there were three loads since the last refresh, only the last three libraries can be new. If there
 * was an unload too, any of those may lie where another lay a moment ago. They are then named only
 * in later copies, since no name is better than a wrong one. */
#include "modules.h"

#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* On Android the first module may be the loader, and the program is the system's in any case. */
#if defined(__ANDROID__)
#define FIRST_IS_PROGRAM false
#else
#define FIRST_IS_PROGRAM true
#endif

typedef struct {
    module_list *list;
    size_t old_count;
    uint64_t loads, unloads; /* since the last refresh */
} list_update;

static size_t padded(size_t bytes, size_t alignment) {
    return (bytes + alignment - 1) / alignment * alignment;
}

static void read_build_id(module_name *name, const uint8_t *notes, const ElfW(Phdr) * segment) {
    size_t alignment = segment->p_align == 8 ? 8 : 4;
    for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= segment->p_filesz;) {
        ElfW(Nhdr) note;
        memcpy(&note, notes + at, sizeof note);
        size_t id_at = padded(at + sizeof note + note.n_namesz, alignment);
        if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof "GNU" &&
            note.n_descsz <= sizeof name->build_id && id_at + note.n_descsz <= segment->p_filesz &&
            memcmp(notes + at + sizeof note, "GNU", sizeof "GNU") == 0) {
            name->build_id_bytes = (uint8_t)note.n_descsz;
            memcpy(name->build_id, notes + id_at, note.n_descsz);
        }
        at = padded(id_at + note.n_descsz, alignment);
    }
}

static void read_segments(loaded_module *module, const struct dl_phdr_info *info,
                          uint64_t *code_start, uint64_t *code_end) {
    /* Version 1, with 32-bit fields and a sorted table: the one form that linkers write. */
    static const uint8_t usual_table[] = {1, 0x1b, 0x03, 0x3b};
    *code_start = *code_end = 0;
    for (size_t i = 0; i < info->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
        uint64_t start = info->dlpi_addr + segment->p_vaddr;
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers */
        const uint8_t *bytes = (const uint8_t *)start;
        if (segment->p_type == PT_LOAD) {
            module->start = module->end ? module->start : start;
            module->end = start + segment->p_memsz;
            if (segment->p_flags & PF_X) {
                *code_start = *code_end ? *code_start : start;
                *code_end = module->end;
            }
        } else if (segment->p_type == PT_NOTE) {
            read_build_id(&module->module.name, bytes, segment);
        } else if (segment->p_type == PT_GNU_EH_FRAME && segment->p_memsz >= 12 &&
                   memcmp(bytes, usual_table, sizeof usual_table) == 0) {
            module->table = start;
            memcpy(&module->table_entries, bytes + 8, sizeof module->table_entries);
        }
    }
}

/* The loader unmaps nothing while this runs. */
static int read_module(struct dl_phdr_info *info, size_t size, void *argument) {
    (void)size;
    list_update *update = argument;
    module_list *list = update->list;
    if (update->loads + update->unloads == 0) {
        update->loads = info->dlpi_adds - list->loads;
        update->unloads = info->dlpi_subs - list->unloads;
        if (update->loads + update->unloads == 0) {
            return 1;
        }
        list->loads = info->dlpi_adds;
        list->unloads = info->dlpi_subs;
        list->count = 0;
    }
    size_t place = list->count++;
    loaded_module module = {.module.name.is_program = FIRST_IS_PROGRAM && place == 0,
                            .bias = info->dlpi_addr,
                            .first_era = list->era};
    strncpy(module.module.name.path, info->dlpi_name, MODULE_PATH_BYTES - 1);
    read_segments(&module, info, &list->code[place].start, &list->code[place].end);
    /* An unload moves the later libraries up the list. */
    for (size_t i = place; i < update->old_count; i++) {
        if (list->items[i].start == module.start) {
            module.first_era = list->items[i].first_era;
            break;
        }
    }
    list->items[place] = module;
    return list->count == MOST_LOADED_MODULES;
}

/* A child that was forked while we held the loader's lock could never load a library. */
static pthread_mutex_t fork_lock = PTHREAD_MUTEX_INITIALIZER;

static void hold_forks(void) {
    pthread_mutex_lock(&fork_lock);
}

static void release_forks(void) {
    pthread_mutex_unlock(&fork_lock);
}

static void watch_forks(void) {
    pthread_atfork(hold_forks, release_forks, release_forks);
}

bool fwi_modules_refresh(module_list *list) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    list_update update = {.list = list, .old_count = list->count};
    hold_forks();
    dl_iterate_phdr(read_module, &update);
    release_forks();
    list->era++;
    for (size_t i = 1; update.unloads > 0 && i <= update.loads && i < list->count; i++) {
        list->items[list->count - i].first_era = list->era;
    }
    return update.loads + update.unloads > 0;
}

/* The loader has no name for the program, and keeps a library's as it was given, links and all. */
static void complete_path(module_name *name) {
    char whole[PATH_MAX] = "";
    bool found = name->is_program ? readlink("/proc/self/exe", whole, sizeof whole - 1) > 0
                                  : realpath(name->path, whole) != NULL;
    if (found || name->is_program) {
        memset(name->path, 0, sizeof name->path);
        const char *path = found ? whole : fwi_program_name();
        memcpy(name->path, path, strnlen(path, sizeof name->path - 1));
    }
}

loaded_module *fwi_module_at(module_list *list, uint64_t address, uint32_t era) {
    for (size_t i = 0; i < list->count; i++) {
        loaded_module *module = &list->items[i];
        if (address >= list->code[i].start && address < list->code[i].end &&
            era >= module->first_era) {
            if (!module->has_whole_path) {
                module->has_whole_path = true;
                complete_path(&module->module.name);
            }
            return module;
        }
    }
    return NULL;
}
