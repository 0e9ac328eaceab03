#include "collections.h"

#include "alloc.h"

/* A sweep that meets live objects, or waits for the game to allocate, lets the heap creep up
 * between its falls. Between two collections it climbs by far more of its usual climb than this. */
static const double SAME_SWEEP_CLIMB_SHARE = 0.1;
/* A fall this much smaller than the next frame's is a minor collection setting off a major one. */
static const double MINOR_FALL_SHARE = 0.1;
/* A pause in which the heap gained under this share of what was allocated freed the rest. */
static const double HIDDEN_FALL_SHARE = 0.5;

static void add(collections *found, size_t row, double freed_bytes) {
    APPEND(found->items, found->count, (collection){row, row, freed_bytes});
}

/* The frame's own allocations hide part of a fall. */
static double freed_by(const heap_curve *heap, const heap_move *move) {
    if (heap->shape == HEAP_STAIRCASE) {
        return move->bytes < 0 ? -move->bytes : UNKNOWN;
    }
    return move->allocs * heap->bytes_per_alloc - move->bytes;
}

/* The heap's climb between two falls, weighted by size so that the scraps of a sweep count little.
 */
static double usual_climb_bytes(const heap_curve *heap) {
    double climb = 0;
    double squares = 0;
    for (size_t i = 0; i < heap->move_count; i++) {
        double rise = heap->moves[i].bytes;
        squares += rise > 0 ? rise * (2 * climb + rise) : 0;
        climb = rise > 0 ? climb + rise : 0;
    }
    return squares / heap->risen_bytes;
}

static bool falls_at_once(const heap_curve *heap) {
    size_t continued = 0;
    for (size_t i = 1; i < heap->move_count; i++) {
        continued += heap->moves[i].bytes < 0 && heap->moves[i - 1].bytes < 0;
    }
    return continued * 4 < heap->fall_count;
}

/* A sampled figure shows a collection late. A spike since the sample before is the likely frame. */
static size_t row_of_fall(const workload *load, const heap_curve *heap, const heap_move *move) {
    size_t longest = move->row;
    for (size_t back = 1; back < heap->sample_rows && back < move->rows; back++) {
        if (load->work_us[move->row - back] > load->work_us[longest]) {
            longest = move->row - back;
        }
    }
    return longest != move->row && workload_is_spike(load, longest) ? longest : move->row;
}

/* A nursery whose objects nearly all survive frees less than its frame allocates. */
static bool hides_a_fall(const workload *load, const heap_curve *heap, const heap_move *move) {
    return load->allocs && move->rows == 1 && move > heap->moves && move[-1].bytes > 0 &&
           move->bytes < HIDDEN_FALL_SHARE * move[-1].bytes &&
           move->bytes < HIDDEN_FALL_SHARE * move->allocs * heap->bytes_per_alloc &&
           move->bytes / move->allocs < HIDDEN_FALL_SHARE * move[-1].bytes / move[-1].allocs &&
           workload_is_slow(load, move->row) && workload_is_spike(load, move->row);
}

static void read_sawtooth(const workload *load, const heap_curve *heap, collections *found) {
    double same_sweep_bytes = SAME_SWEEP_CLIMB_SHARE * usual_climb_bytes(heap);
    bool at_once = falls_at_once(heap);
    double climb = 0;
    double fallen = 0;
    for (size_t i = 0; i < heap->move_count; i++) {
        const heap_move *move = &heap->moves[i];
        if (move->bytes > 0 && !(at_once && hides_a_fall(load, heap, move))) {
            climb += move->bytes;
            continue;
        }
        size_t row = row_of_fall(load, heap, move);
        bool after_minor = at_once && fallen < MINOR_FALL_SHARE * -move->bytes;
        if (found->count > 0 && climb < same_sweep_bytes && !after_minor) {
            found->items[found->count - 1].row = row;
            found->items[found->count - 1].freed_bytes += freed_by(heap, move);
        } else {
            add(found, row, freed_by(heap, move));
            fallen = 0;
        }
        fallen -= move->bytes;
        climb = 0;
    }
}

static void read_heap(const workload *load, const heap_curve *heap, collections *found) {
    if (heap->shape == HEAP_SAWTOOTH) {
        read_sawtooth(load, heap, found);
    } else if (heap->shape == HEAP_STAIRCASE) {
        for (size_t i = 0; i < heap->move_count; i++) {
            add(found, heap->moves[i].row, freed_by(heap, &heap->moves[i]));
        }
    }
}

/* A game may report one pause in several ways, so the longest counts and not the sum. */
static double *gather_pauses(const frames *set) {
    double *pause_us = NULL;
    for (size_t i = 0; i < set->series_count; i++) {
        const series *each = &set->series[i];
        if (each->type != SERIES_GC_PAUSE && each->role != ROLE_GC) {
            continue;
        }
        pause_us = pause_us ? pause_us : alloc_zeroed(set->count, sizeof *pause_us);
        for (size_t row = 0; row < set->count; row++) {
            pause_us[row] = fmax(pause_us[row], each->values[row]);
        }
    }
    return pause_us;
}

/* A collector that is stepped in most frames has no collection in each of them. */
static bool pauses_are_collections(const double *pause_us, size_t rows) {
    return pause_us && !(percentile_of(pause_us, rows, 50) > 0);
}

/* Each fall belongs to the reported collection that is nearest in time. */
static void share_out_falls(const heap_curve *heap, collections *found) {
    collection *nearest = found->items;
    const collection *last = found->items + found->count - 1;
    for (const heap_move *move = heap->moves; move < heap->moves + heap->move_count; move++) {
        while (nearest < last && nearest[0].row + nearest[1].row < 2 * move->row) {
            nearest++;
        }
        if (move->bytes < 0) {
            nearest->freed_bytes = fmax(0, nearest->freed_bytes) + freed_by(heap, move);
        }
    }
}

collections collections_find(const workload *load, const heap_curve *heap) {
    size_t rows = load->set->count;
    const double *counts = frames_values(load->set, SERIES_GC_COUNT);
    collections found = {.reported_pause_us = gather_pauses(load->set)};
    found.reported = counts || pauses_are_collections(found.reported_pause_us, rows);
    found.known = found.reported || heap_is_usable(heap);
    if (!found.reported) {
        read_heap(load, heap, &found);
        return found;
    }
    const double *reports = counts ? counts : found.reported_pause_us;
    for (size_t row = 0; row < rows; row++) {
        if (reports[row] > 0) {
            add(&found, row, UNKNOWN);
        }
    }
    if (found.count > 0 && heap->shape >= HEAP_SAWTOOTH) {
        share_out_falls(heap, &found);
    }
    return found;
}

void collections_free(collections *found) {
    free(found->items);
    free(found->reported_pause_us);
    *found = (collections){0};
}

static int compare_with_row(const void *row, const void *item) {
    const collection *each = item;
    return (*(const size_t *)row > each->row) - (*(const size_t *)row < each->first_row);
}

const collection *collections_at(const collections *found, size_t row) {
    if (found->count == 0) {
        return NULL;
    }
    return bsearch(&row, found->items, found->count, sizeof *found->items, compare_with_row);
}
