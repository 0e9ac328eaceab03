/* unwinder.h where the loader announces its work. The system's own file walks the stack.
 *
 * One table lists the images of the whole process, and a walk holds its lock. So a library that is
 * being unloaded waits for one walk at most, and no walk reads a library that has gone. Holding a
 * reference to the library would do that too, but would defeat a game that reloads its code.
 *
 * A new library may lie where an old one did. If the last unload was in era 7, a library that is
 * loaded after it is named only in copies from era 8 on. No name is better than a wrong one. */
#include "loaded_images.h"

#include <stdatomic.h>
#include <stdlib.h>

enum {
    /* A process on macOS has about a thousand. Code in any more is unknown code. */
    MOST_IMAGES = 2048,
};

typedef struct {
    uint64_t start, bytes; /* zeros if the place is free */
    uint32_t first_era;
    uint32_t serial; /* differs for each load, and is never 0 */
} image_place;

typedef struct {
    fwi_monitor *monitor;
    uint32_t era, first_safe_era, loads;
    size_t count;
    image_place places[MOST_IMAGES]; /* apart from the rest, so that a search reads little memory */
    loaded_image images[MOST_IMAGES];
} image_table;

struct stack_unwinder {
    /* For each place, since the caller keeps a module after the lock is let go, and numbers it. */
    struct {
        uint32_t serial;
        code_module module;
    } known[MOST_IMAGES];
};

struct stack_walk {
    stack_unwinder *unwinder;
    uint32_t era;
    unwound_call *calls;
    size_t count, capacity;
    size_t sure_count; /* SIZE_MAX until the first guess */
};

/* Never freed, since Apple's loader cannot be told to stop its announcements. */
static _Atomic(image_table *) shared_table;

/* The place with this start, or else the table's count. */
static size_t place_starting_at(const image_table *table, uint64_t start) {
    size_t place = 0;
    while (place < table->count && table->places[place].start != start) {
        place++;
    }
    return place;
}

void fwi_image_loaded(const loaded_image *image) {
    image_table *table = shared_table;
    uint64_t start = (uintptr_t)image->start;
    if (fwi_forked()) {
        return; /* the lock may belong to a thread of the parent's */
    }
    fwi_lock(table->monitor);
    size_t place = place_starting_at(table, 0);
    if (place < MOST_IMAGES && place_starting_at(table, start) == table->count) {
        table->count += place == table->count;
        table->places[place] =
            (image_place){start, image->bytes, table->first_safe_era, ++table->loads};
        table->images[place] = *image;
    }
    fwi_unlock(table->monitor);
}

void fwi_image_unloading(const void *start) {
    image_table *table = shared_table;
    if (fwi_forked()) {
        return;
    }
    fwi_lock(table->monitor);
    size_t place = place_starting_at(table, (uintptr_t)start);
    if (place < table->count) {
        table->places[place] = (image_place){0};
    }
    table->first_safe_era = table->era + 1;
    fwi_unlock(table->monitor);
}

const loaded_image *fwi_walk_image(stack_walk *walk, uint64_t address) {
    const image_table *table = shared_table;
    for (size_t i = 0; i < table->count; i++) {
        const image_place *place = &table->places[i];
        if (address - place->start < place->bytes && walk->era >= place->first_era) {
            return &table->images[i];
        }
    }
    return NULL;
}

static code_module *module_of(stack_unwinder *unwinder, const loaded_image *image) {
    const image_table *table = shared_table;
    size_t place = (size_t)(image - table->images);
    if (unwinder->known[place].serial != table->places[place].serial) {
        unwinder->known[place].serial = table->places[place].serial;
        unwinder->known[place].module = (code_module){.name = image->name};
    }
    return &unwinder->known[place].module;
}

bool fwi_walk_add(stack_walk *walk, uint64_t address) {
    const loaded_image *image = fwi_walk_image(walk, address);
    /* Nothing tells one call in unknown code from the next. */
    bool repeats = !image && walk->count > 0 && !walk->calls[walk->count - 1].module;
    if (!repeats && walk->count < walk->capacity) {
        walk->calls[walk->count++] =
            image ? (unwound_call){module_of(walk->unwinder, image), address - image->bias}
                  : (unwound_call){0};
    }
    return walk->count < walk->capacity;
}

void fwi_walk_start_guessing(stack_walk *walk) {
    walk->sure_count = walk->sure_count < walk->count ? walk->sure_count : walk->count;
}

size_t fwi_unwind(stack_unwinder *unwinder, const stack_copy *copy, uint32_t era,
                  unwound_call *calls, size_t capacity, size_t *sure_count) {
    image_table *table = shared_table;
    stack_walk walk = {unwinder, era, calls, .capacity = capacity, .sure_count = SIZE_MAX};
    if (copy->known_registers) {
        fwi_lock(table->monitor);
        fwi_walk_stack(&walk, copy);
        fwi_unlock(table->monitor);
    }
    fwi_walk_start_guessing(&walk);
    *sure_count = walk.sure_count;
    return walk.count;
}

uint32_t fwi_unwinder_refresh(stack_unwinder *unwinder) {
    (void)unwinder;
    image_table *table = shared_table;
    fwi_lock(table->monitor);
    uint32_t era = ++table->era;
    fwi_unlock(table->monitor);
    return era;
}

/* The first caller makes the table. Another does not wait for it to be filled, since it may hold
 * the loader's lock, which the first needs. */
static bool prepare_table(void) {
    static _Atomic bool is_refused;
    image_table *none = NULL, *table = shared_table ? NULL : calloc(1, sizeof *table);
    if (table) {
        table->monitor = fwi_monitor_new();
        if (table->monitor && atomic_compare_exchange_strong(&shared_table, &none, table)) {
            is_refused = !fwi_images_watch();
        } else {
            fwi_monitor_free(table->monitor);
            free(table);
        }
    }
    return shared_table && !is_refused;
}

stack_unwinder *fwi_unwinder_open(const char **trouble) {
    if (!prepare_table()) {
        *trouble = "No stacks: the client cannot follow which libraries are loaded.";
        return NULL;
    }
    return calloc(1, sizeof(stack_unwinder));
}

void fwi_unwinder_close(stack_unwinder *unwinder) {
    free(unwinder);
}
