/* Lists the collections in a run. What the runtime reports is taken as it is: its count, or else
 * its pauses. The heap then only tells what each freed, and where a counted one began. Without a
 * report they are read off the heap, where each step of a staircase is one. A sawtooth takes four
 * steps:
 *
 *   1. Tell how the collector sweeps: at once, in steps over several frames, or lazily.
 *   2. Pick the moves that show it at work: clear falls, and lesser signs that a pause backs up.
 *   3. Join those that have hardly any climb between them into one collection.
 *   4. Add to a stepped sweep the frames that it spends among live objects after its last fall.
 *
 * Say that a heap climbs from 20 to 30 MB, reads 26, 26.2, 22 and 20 MB, and climbs again. The 0.2
 * MB between its falls is under a tenth of the climb, so this is one collection, of four frames.
 *
 * It misses a collection that leaves the figure level, as Ruby's do, and those that come between
 * two samples of it. It takes the unloading of a level for one, if nothing else shows freeing by
 * hand. */
#include "collections.h"

#include "alloc.h"
#include "late_starts.h"

#include <assert.h>

/* A sweep that meets live objects, or waits for the game to allocate, lets the heap creep up
 * between its falls. Between two collections it climbs by far more of its usual climb than this. */
static const double SAME_SWEEP_CLIMB_SHARE = 0.1;
/* A fall under this share of that climb is jitter in the figure, unless a pause goes with it. */
static const double JITTER_CLIMB_SHARE = 0.01;
/* Where fewer of the falls follow another, those are separate collections. */
static const double STEPPED_SHARE_OF_FALLS = 0.25;
/* A fall this much smaller than the next frame's is a minor collection setting off a major one. */
static const double MINOR_FALL_SHARE = 0.1;
/* A pause in which the heap gained clearly less for each object than it does in nearly every
 * undisturbed frame freed the rest. */
static const double HIDDEN_FALL_SHARE = 0.92;
enum {
    LEAST_RISE_PERCENTILE = 5
};
/* A lazy sweep frees just what is allocated, so the heap keeps within this share of that... */
static const double STALLED_SHARE = 0.1;
/* ...through at least this share of the allocations. */
static const double LAZY_SHARE = 0.1;
/* A sweep ends among the oldest objects, which are alive, so it runs on after its last fall. They
 * take this share of the time that as much garbage does. A short sweep has no tail to speak of. */
static const double LIVE_SWEEP_COST = 0.65;
/* A collection that leaves this many times what it frees did not visit the old objects. */
static const double WHOLE_HEAP_LIVE_PER_FREED = 2;
enum {
    SHORT_SWEEP_FRAMES = 2
};

static void add(collections *found, size_t row, double freed_bytes) {
    APPEND(found->items, found->count, (collection){row, row, .freed_bytes = freed_bytes});
}

/* The frame's own allocations hide part of a fall. */
static double freed_by(const heap_curve *heap, const heap_move *move) {
    if (heap->shape == HEAP_STAIRCASE) {
        return move->bytes < 0 ? -move->bytes : UNKNOWN;
    }
    return move->allocs * heap->bytes_per_alloc - move->bytes;
}

/* The rows from the first pause to the last since the figure was refreshed, for a sampled one shows
 * a collection late. False, with the move's own row, if there was no pause. */
static bool find_paused_rows(const workload *load, const heap_curve *heap, const heap_move *move,
                             collection *span) {
    size_t rows = heap->sample_rows < move->rows ? heap->sample_rows : move->rows;
    bool any = false;
    *span = (collection){move->row, move->row, .freed_bytes = freed_by(heap, move)};
    for (size_t row = move->row + 1 - rows; row <= move->row; row++) {
        if (workload_exceeds_nearby(load, row, PAUSE_FACTOR)) {
            span->first_row = any ? span->first_row : row;
            span->row = row;
            any = true;
        }
    }
    return any;
}

/* The least that the heap gains for an object when nothing is freed. Unknown without counts. */
static double least_bytes_per_alloc(const workload *load, const heap_curve *heap) {
    double *gains = alloc_zeroed(heap->move_count, sizeof *gains);
    size_t count = 0;
    for (size_t i = 0; i < heap->move_count; i++) {
        const heap_move *move = &heap->moves[i];
        collection span;
        if (load->allocs && move->bytes > 0 && !workload_is_quiet(load, move->row) &&
            !find_paused_rows(load, heap, move, &span)) {
            gains[count++] = move->bytes / move->allocs;
        }
    }
    double least = percentile_of(gains, count, LEAST_RISE_PERCENTILE);
    free(gains);
    return least;
}

static bool is_stalled(const workload *load, const heap_curve *heap, const heap_move *move) {
    return !workload_is_quiet(load, move->row) &&
           fabs(move->bytes) < STALLED_SHARE * move->allocs * heap->bytes_per_alloc;
}

typedef enum {
    SWEEP_AT_ONCE, /* in the pause */
    SWEEP_STEPPED, /* over several frames, which are the end of the collection */
    SWEEP_LAZY,    /* as the game allocates, after the collection */
} sweep_style;

static sweep_style judge_sweep_style(const workload *load, const heap_curve *heap) {
    double jitter_bytes = JITTER_CLIMB_SHARE * heap->climb_bytes;
    double falls = 0;
    double continued_falls = 0;
    double allocs = 0;
    double stalled_allocs = 0;
    for (size_t i = 0; i < heap->move_count; i++) {
        const heap_move *move = &heap->moves[i];
        if (i > 0 && move->bytes < -jitter_bytes) {
            falls++;
            continued_falls += move[-1].bytes < -jitter_bytes;
        }
        allocs += move->allocs;
        stalled_allocs += is_stalled(load, heap, move) ? move->allocs : 0;
    }
    if (heap->sample_rows > 1 || continued_falls < STEPPED_SHARE_OF_FALLS * falls) {
        return SWEEP_AT_ONCE;
    }
    return load->allocs && stalled_allocs > LAZY_SHARE * allocs ? SWEEP_LAZY : SWEEP_STEPPED;
}

static bool shows_collector(const workload *load, const heap_curve *heap, sweep_style style,
                            double least_bytes, const heap_move *move) {
    if (move->bytes < -JITTER_CLIMB_SHARE * heap->climb_bytes) {
        return true;
    }
    if (style == SWEEP_LAZY) {
        return move->bytes < 0 || is_stalled(load, heap, move);
    }
    /* A nursery whose objects nearly all survive frees about what its frame allocates, or less. */
    collection span;
    return (move->bytes < 0 || move->bytes < HIDDEN_FALL_SHARE * move->allocs * least_bytes) &&
           find_paused_rows(load, heap, move, &span) &&
           (move->bytes < 0 ||
            (!workload_is_quiet(load, span.row) && !workload_is_lone_burst(load, span.row)));
}

/* A stepped collector keeps pace with allocation, so the tail is measured in that. */
static void add_sweep_tail(const workload *load, const heap_curve *heap, size_t end,
                           collection *sweep) {
    double live_per_freed = heap->bytes[sweep->row] / sweep->freed_bytes;
    if (sweep->row - sweep->first_row < SHORT_SWEEP_FRAMES ||
        !(live_per_freed < WHOLE_HEAP_LIVE_PER_FREED)) {
        return;
    }
    double left = workload_allocs(load, sweep->first_row, sweep->row + 1) * LIVE_SWEEP_COST *
                  fmin(1, live_per_freed);
    while (sweep->row + 1 < end && left > workload_allocs(load, sweep->row + 1, sweep->row + 2)) {
        sweep->row++;
        left -= workload_allocs(load, sweep->row, sweep->row + 1);
    }
}

static void read_sawtooth(const workload *load, const heap_curve *heap, collections *found) {
    assert(heap->shape == HEAP_SAWTOOTH);
    sweep_style style = judge_sweep_style(load, heap);
    double least_bytes = style == SWEEP_AT_ONCE ? least_bytes_per_alloc(load, heap) : UNKNOWN;
    double climb = 0;  /* since the collector last showed */
    double fallen = 0; /* in the latest collection */
    for (size_t i = 0; i < heap->move_count; i++) {
        const heap_move *move = &heap->moves[i];
        if (!shows_collector(load, heap, style, least_bytes, move)) {
            climb += move->bytes;
            continue;
        }
        collection span;
        bool paused = find_paused_rows(load, heap, move, &span);
        bool stands_apart =
            style == SWEEP_AT_ONCE &&
            ((paused && climb > 0) || fallen <= MINOR_FALL_SHARE * fabs(move->bytes));
        if (found->count > 0 && climb < SAME_SWEEP_CLIMB_SHARE * heap->climb_bytes &&
            !stands_apart) {
            collection *last = &found->items[found->count - 1];
            last->row = style == SWEEP_LAZY ? last->row : span.row;
            last->freed_bytes += span.freed_bytes;
        } else {
            APPEND(found->items, found->count, span);
            fallen = 0;
        }
        fallen -= move->bytes;
        climb = 0;
    }
    for (size_t i = 0; style == SWEEP_STEPPED && i < found->count; i++) {
        size_t end = i + 1 < found->count ? found->items[i + 1].first_row : load->set->count;
        add_sweep_tail(load, heap, end, &found->items[i]);
    }
}

/* Falls that follow one another are one major collection giving its memory back. */
static void read_staircase(const heap_curve *heap, collections *found) {
    for (size_t i = 0; i < heap->move_count; i++) {
        const heap_move *move = &heap->moves[i];
        if (move > heap->moves && move->bytes < 0 && move[-1].bytes < 0) {
            found->items[found->count - 1].freed_bytes += freed_by(heap, move);
        } else {
            add(found, move->row, freed_by(heap, move));
        }
    }
}

static bool tells_pauses(const series *column) {
    return column->type == SERIES_GC_PAUSE || column->role == ROLE_GC;
}

/* Phases add up. A track may tell of the same pause again, so there the longest counts. */
static double *gather_pauses(const frames *set) {
    double *pause_us = NULL;
    for (size_t i = 0; i < set->series_count; i++) {
        const series *each = &set->series[i];
        if (!tells_pauses(each)) {
            continue;
        }
        pause_us = pause_us ? pause_us : alloc_zeroed(set->count, sizeof *pause_us);
        for (size_t row = 0; row < set->count; row++) {
            double us = amount_at(each->values, row);
            pause_us[row] =
                each->type == SERIES_PHASE ? pause_us[row] + us : fmax(pause_us[row], us);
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
    assert(found->count > 0);
    collection *nearest = found->items;
    const collection *last = found->items + found->count - 1;
    for (size_t i = 0; i < heap->move_count; i++) {
        const heap_move *move = &heap->moves[i];
        while (nearest < last && nearest[0].row + nearest[1].row < 2 * move->row) {
            nearest++;
        }
        if (move->bytes < 0) {
            nearest->freed_bytes = fmax(0, nearest->freed_bytes) + freed_by(heap, move);
        }
    }
}

/* A count tells only where a collection ended. Without its pauses, the sweep that the heap shows
 * leading up to that row is where its cost lies. */
static void extend_over_sweeps(const workload *load, const heap_curve *heap, collections *found) {
    collections seen = {0};
    read_sawtooth(load, heap, &seen);
    size_t next = 0;
    for (size_t i = 0; i < found->count; i++) {
        collection *each = &found->items[i];
        size_t earliest = i > 0 ? each[-1].row + 1 : 0;
        for (; next < seen.count && seen.items[next].first_row <= each->row; next++) {
            const collection *sweep = &seen.items[next];
            if (sweep->first_row < sweep->row && sweep->first_row >= earliest) {
                each->first_row = sweep->first_row;
            }
        }
    }
    collections_free(&seen);
}

/* `reports` has the runtime's count or pause for each row. */
static void read_reports(const workload *load, const heap_curve *heap, const double *reports,
                         collections *found) {
    const double *timed_us = frames_values(load->set, SERIES_GC_PAUSE);
    for (size_t row = 0; row < load->set->count; row++) {
        if (reports[row] > 0) {
            add(found, row, UNKNOWN);
            found->items[found->count - 1].pause_unknown =
                timed_us && !is_known(timed_us[row]) &&
                amount_at(found->reported_pause_us, row) == 0;
        }
    }
    if (found->count > 0 && heap->shape >= HEAP_SAWTOOTH) {
        share_out_falls(heap, found);
    }
    if (!found->reported_pause_us && heap->shape == HEAP_SAWTOOTH) {
        extend_over_sweeps(load, heap, found);
    }
}

collections collections_find(const workload *load, const heap_curve *heap) {
    size_t rows = load->set->count;
    const double *counts = frames_values(load->set, SERIES_GC_COUNT);
    collections found = {.reported_pause_us = gather_pauses(load->set)};
    found.reported = counts || pauses_are_collections(found.reported_pause_us, rows);
    found.known = found.reported || heap_is_usable(heap);
    if (found.reported) {
        read_reports(load, heap, counts ? counts : found.reported_pause_us, &found);
    } else if (heap->shape == HEAP_SAWTOOTH) {
        read_sawtooth(load, heap, &found);
    } else if (heap->shape == HEAP_STAIRCASE) {
        read_staircase(heap, &found);
    }
    if (!found.reported && !found.reported_pause_us) {
        found.between_callbacks = late_starts_match(load, heap->sample_rows, &found);
    }
    for (size_t i = 0; i < found.count; i++) {
        assert(found.items[i].first_row <= found.items[i].row && found.items[i].row < rows);
        assert(i == 0 || found.items[i - 1].row < found.items[i].first_row);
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
