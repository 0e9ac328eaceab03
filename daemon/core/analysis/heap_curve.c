#include "heap_curve.h"

#include "alloc.h"

/* Chrome on a phone refreshes its figure every 20 minutes; any live one moves far more often. */
static const double FROZEN_FRAMES_A_MOVE = 10000;
/* A collector lets garbage build up, so few of a heap's moves are falls. */
static const double MANUAL_FALL_SHARE = 0.2;
/* Where nothing is freed between collections, every rise is about the same for each object. */
static const double STEADY_RISE_SPREAD = 1.6;
/* A figure that stays level through this share of the allocations may not be counting them. */
static const double UNCOUNTED_SHARE = 0.6;
/* By chance, few steps of a coarse figure land on spikes. */
static const double PAUSED_STEP_SHARE = 0.6;
/* No runtime has objects this small, so a figure that rises by less has left most of them out. */
static const double LEAST_OBJECT_BYTES = 4;
/* A timer gives gaps that are this even; a figure that moves with allocation does not. */
static const double SAMPLING_SPREAD = 1.2;

static double allocs_at(const workload *load, size_t row) {
    return load->allocs ? amount_at(load->allocs, row) : 1;
}

/* What the heap did during frames that were dropped or left out is no move. */
static void find_moves(const workload *load, heap_curve *curve) {
    const int64_t *number = load->set->number;
    double before = UNKNOWN;
    heap_move move = {0};
    for (size_t row = 0; row < load->set->count; row++) {
        if (row > 0 && number[row] != number[row - 1] + 1) {
            before = UNKNOWN;
        }
        move.rows++;
        move.allocs += allocs_at(load, row);
        if (!is_known(curve->bytes[row]) || curve->bytes[row] == before) {
            continue;
        }
        if (is_known(before)) {
            move.row = row;
            move.bytes = curve->bytes[row] - before;
            APPEND(curve->moves, curve->move_count, move);
            curve->fall_count += move.bytes < 0;
            curve->risen_bytes += fmax(0, move.bytes);
        }
        before = curve->bytes[row];
        move = (heap_move){0};
    }
}

typedef struct {
    double low, middle, high;
} quartiles;

static quartiles quartiles_of(const heap_curve *curve, double (*measure)(const heap_move *)) {
    double *values = alloc_zeroed(curve->move_count, sizeof *values);
    for (size_t i = 0; i < curve->move_count; i++) {
        values[i] = measure(&curve->moves[i]);
    }
    distribution all = {0};
    distribution_add(&all, values, curve->move_count);
    quartiles found = {distribution_percentile(&all, 25), distribution_percentile(&all, 50),
                       distribution_percentile(&all, 75)};
    distribution_free(&all);
    free(values);
    return found;
}

static double rise_per_alloc(const heap_move *move) {
    return move->bytes > 0 && move->allocs > 0 ? move->bytes / move->allocs : UNKNOWN;
}

static double rows_between(const heap_move *move) {
    return (double)move->rows;
}

/* Allocation is what sets a collector to work, so its falls come in frames that allocate. */
static bool falls_while_allocating(const heap_curve *curve) {
    double falling = 0;
    double all = 0;
    for (size_t i = 0; i < curve->move_count; i++) {
        all += curve->moves[i].allocs;
        falling += curve->moves[i].bytes < 0 ? curve->moves[i].allocs : 0;
    }
    return falling / (double)curve->fall_count > all / (double)curve->move_count / 2;
}

/* A small nursery falls as often as a manual heap does, but it rises evenly in between. */
static bool is_freed_by_hand(const heap_curve *curve, quartiles rise) {
    if ((double)curve->fall_count <= MANUAL_FALL_SHARE * (double)curve->move_count) {
        return false;
    }
    return !(rise.high <= STEADY_RISE_SPREAD * rise.low && falls_while_allocating(curve));
}

static bool is_level_while_allocating(const workload *load, const heap_curve *curve) {
    double all = 0;
    double level = 0;
    for (size_t i = 0; i < curve->move_count; i++) {
        all += curve->moves[i].allocs;
        level += curve->moves[i].allocs - allocs_at(load, curve->moves[i].row);
    }
    return level > UNCOUNTED_SHARE * all;
}

static bool rises_at_pauses(const workload *load, const heap_curve *curve) {
    size_t paused = 0;
    for (size_t i = 0; i < curve->move_count; i++) {
        paused += curve->moves[i].bytes > 0 && workload_is_spike(load, curve->moves[i].row);
    }
    return (double)paused > PAUSED_STEP_SHARE * (double)(curve->move_count - curve->fall_count);
}

static heap_shape judge_shape(const workload *load, const heap_curve *curve, quartiles rise) {
    if ((double)curve->move_count <= 1 + (double)load->set->count / FROZEN_FRAMES_A_MOVE) {
        return HEAP_FROZEN;
    }
    bool level = is_level_while_allocating(load, curve);
    if (level && rises_at_pauses(load, curve)) {
        return HEAP_STAIRCASE;
    }
    if (is_freed_by_hand(curve, rise)) {
        return HEAP_MANUAL;
    }
    if (level && load->allocs && rise.middle < LEAST_OBJECT_BYTES) {
        return HEAP_STAIRCASE;
    }
    return curve->fall_count > 0 ? HEAP_SAWTOOTH : HEAP_GROWING;
}

heap_curve heap_curve_read(const workload *load) {
    heap_curve curve = {.bytes = frames_values(load->set, SERIES_HEAP), .sample_rows = 1};
    if (!curve.bytes) {
        return curve;
    }
    find_moves(load, &curve);
    quartiles rise = quartiles_of(&curve, rise_per_alloc);
    quartiles gap = quartiles_of(&curve, rows_between);
    curve.shape = judge_shape(load, &curve, rise);
    curve.bytes_per_alloc = fmax(0, rise.middle);
    if (curve.shape == HEAP_SAWTOOTH && gap.high <= SAMPLING_SPREAD * gap.low) {
        curve.sample_rows = (size_t)gap.middle;
    }
    return curve;
}

void heap_curve_free(heap_curve *curve) {
    free(curve->moves);
    *curve = (heap_curve){0};
}

const char *heap_shape_name(heap_shape shape) {
    static const char *const NAMES[] = {
        [HEAP_FROZEN] = "frozen",     [HEAP_GROWING] = "growing",     [HEAP_MANUAL] = "manual",
        [HEAP_SAWTOOTH] = "sawtooth", [HEAP_STAIRCASE] = "staircase",
    };
    return NAMES[shape];
}
