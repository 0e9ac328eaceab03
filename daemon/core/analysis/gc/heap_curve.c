/* Tells from the heap figure what kind of memory manager is behind it.
 *
 *   1. List its moves: each change, with the frames and the allocations since the one before.
 *   2. Measure them: how often the figure is refreshed, what an object adds, and the usual climb.
 *   3. Take the first shape that fits: frozen, manual, staircase, growing or sawtooth.
 *
 * Say that a game makes 1,000 objects a frame. A heap that gains 64 KB a frame and drops 6.4 MB in
 * every 100th is a sawtooth. One that stays level, and gains 0.5 MB in a long frame now and then,
 * is a staircase: it counts only the objects that survive. One that goes up and down by 64 KB all
 * the time is freed by hand, since no collector runs to win back so little.
 *
 * It fails on a figure that is coarser or slower than the collections: a sampled staircase reads as
 * a sawtooth. A tiny heap that is collected in every other frame reads as freed by hand, unless the
 * runtime counts its collections. */
#include "heap_curve.h"

#include "alloc.h"

#include <assert.h>

/* Chrome on a phone refreshes its figure every 20 minutes; any live one moves far more often. */
static const size_t FROZEN_FRAMES_A_MOVE = 10000;
/* Manual freeing makes at least this share of the moves falls, and of the frames. */
static const double OFTEN_SHARE_OF_MOVES = 0.05;
static const double OFTEN_SHARE_OF_FRAMES = 0.02;
/* A collector lets garbage build up, so only a small nursery or a lazy sweep falls more often. */
static const double CONSTANT_SHARE_OF_MOVES = 0.2;
/* So does a coarse figure, but in fewer of the frames than this. */
static const double CONSTANT_SHARE_OF_FRAMES = 0.1;
/* Allocation sets a collector to work, so it frees in frames that allocate about as much as any. */
static const double QUIET_FALL_SHARE = 0.4;
/* No collector is run to win back this share of its heap, nor what two frames allocate. */
static const double TRIVIAL_SHARE_OF_HEAP = 0.001;
static const double TRIVIAL_RISES = 2;
/* Chance strings this many falls together, but then the rises are uneven too: where nothing is
 * freed between collections, every object adds about the same. */
static const double CHANCE_RISES = 5;
static const double STEADY_RISE_SPREAD = 0.3;
/* A figure that stays level through some of the allocations may not be counting them. Without
 * pauses to show that, it must stay level through nearly all. */
static const double SOME_UNCOUNTED_SHARE = 0.25;
static const double MOSTLY_UNCOUNTED_SHARE = 0.8;
/* By chance, few steps of a coarse figure land on spikes. */
static const double PAUSED_STEP_SHARE = 0.6;
/* No runtime has objects this small, so a figure that rises by less has left most of them out. */
static const double LEAST_OBJECT_BYTES = 12;
/* Nor a nursery that this few objects fill. */
static const double LEAST_NURSERY_OBJECTS = 2000;
/* A timer keeps the shorter gaps this even; a figure that moves with allocation does not. */
static const double SAMPLING_SPREAD = 1.2;
enum {
    SHORT_GAP_PERCENTILE = 10
};
/* With this share of its falls at the runtime's own counts, nothing else frees much of a heap. */
static const double COUNTED_FALL_SHARE = 0.9;
/* Above the median, since a lazy sweep makes up to half of the rises jitter. */
enum {
    CLIMB_PERCENTILE = 75
};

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
        move.allocs += workload_allocs(load, row, row + 1);
        if (!is_known(curve->bytes[row]) || curve->bytes[row] == before) {
            continue;
        }
        if (is_known(before)) {
            move.row = row;
            move.bytes = curve->bytes[row] - before;
            APPEND(curve->moves, curve->move_count, move);
            curve->fall_count += move.bytes < 0;
        }
        before = curve->bytes[row];
        move = (heap_move){0};
    }
}

static double percentile_of_moves(const heap_curve *curve, double (*measure)(const heap_move *),
                                  int percent) {
    double *values = alloc_zeroed(curve->move_count, sizeof *values);
    for (size_t i = 0; i < curve->move_count; i++) {
        values[i] = measure(&curve->moves[i]);
    }
    double found = percentile_of(values, curve->move_count, percent);
    free(values);
    return found;
}

/* The same question as percentile_of_moves() < limit, answered without a sort. */
static bool percentile_is_under(const heap_curve *curve, double (*measure)(const heap_move *),
                                int percent, double limit) {
    int64_t known = 0;
    int64_t under = 0;
    for (size_t i = 0; i < curve->move_count; i++) {
        double each = measure(&curve->moves[i]);
        known += is_known(each);
        under += each < limit;
    }
    return known > 0 && under > percentile_rank(known, percent);
}

static double rise_per_alloc(const heap_move *move) {
    return move->bytes > 0 && move->allocs > 0 ? move->bytes / move->allocs : UNKNOWN;
}

static double allocs_between(const heap_move *move) {
    return move->allocs;
}

static double fall_bytes(const heap_move *move) {
    return move->bytes < 0 ? -move->bytes : UNKNOWN;
}

static double rows_between(const heap_move *move) {
    return (double)move->rows;
}

/* Means over the moves in one direction, weighted by bytes so that jitter counts for little. */
typedef struct {
    double bytes;
    double step_bytes;
    double run_bytes; /* of an unbroken run of such moves */
    double allocs;
    double bytes_per_alloc; /* a geometric mean */
    double spread;          /* the standard deviation of its logarithm */
} move_means;

/* `sign` is 1 for the rises, and -1 for the falls. */
static move_means measure_moves(const heap_curve *curve, double sign) {
    move_means sum = {0};
    double run = 0;
    double squares = 0;
    for (size_t i = 0; i < curve->move_count; i++) {
        const heap_move *move = &curve->moves[i];
        double bytes = fmax(0, sign * move->bytes);
        double log_each = bytes > 0 ? log(fmax(1e-9, bytes / fmax(1, move->allocs))) : 0;
        sum.bytes += bytes;
        sum.step_bytes += bytes * bytes;
        sum.run_bytes += bytes * (2 * run + bytes);
        sum.allocs += bytes * move->allocs / (double)move->rows;
        sum.bytes_per_alloc += bytes * log_each;
        squares += bytes * log_each * log_each;
        run = bytes > 0 ? run + bytes : 0;
    }
    double weight = fmax(1, sum.bytes);
    double mean_log = sum.bytes_per_alloc / weight;
    return (move_means){sum.bytes,
                        sum.step_bytes / weight,
                        sum.run_bytes / weight,
                        sum.allocs / weight,
                        exp(mean_log),
                        sqrt(fmax(0, squares / weight - mean_log * mean_log))};
}

/* Whether falls that come constantly are too small, beside the rises, to be collections. Without
 * allocation counts a run of them cannot be told from a sweep, so each must speak for itself. */
static bool falls_are_jitter(const workload *load, const heap_curve *curve, const move_means *up,
                             const move_means *down) {
    double least_bytes = TRIVIAL_RISES * up->step_bytes / (double)curve->sample_rows;
    if (!load->allocs && percentile_is_under(curve, fall_bytes, 50, least_bytes)) {
        return true;
    }
    return (double)curve->fall_count > CONSTANT_SHARE_OF_FRAMES * (double)load->set->count &&
           down->run_bytes <
               (up->spread > STEADY_RISE_SPREAD ? CHANCE_RISES * up->step_bytes : least_bytes);
}

/* A small heap may be collected every few frames, which looks like freeing by hand. A sweep can
 * begin in the frame before its collection is counted. */
static bool falls_at_counted_collections(const workload *load, const heap_curve *curve) {
    const double *counts = frames_values(load->set, SERIES_GC_COUNT);
    double all_bytes = 0;
    double counted_bytes = 0;
    for (size_t i = 0; counts && i < curve->move_count; i++) {
        size_t row = curve->moves[i].row;
        double bytes = fmax(0, -curve->moves[i].bytes);
        all_bytes += bytes;
        if (counts[row] > 0 || (row + 1 < load->set->count && counts[row + 1] > 0)) {
            counted_bytes += bytes;
        }
    }
    return counted_bytes > COUNTED_FALL_SHARE * all_bytes;
}

static bool is_freed_by_hand(const workload *load, const heap_curve *curve, const move_means *up) {
    assert(curve->move_count > 0);
    double falls = (double)curve->fall_count;
    bool constantly = falls > CONSTANT_SHARE_OF_MOVES * (double)curve->move_count;
    bool often = falls > OFTEN_SHARE_OF_MOVES * (double)curve->move_count &&
                 falls > OFTEN_SHARE_OF_FRAMES * (double)load->set->count;
    move_means down = measure_moves(curve, -1);
    double heap_bytes = curve->bytes[curve->moves[curve->move_count / 2].row];
    return (often && down.allocs < QUIET_FALL_SHARE * up->allocs) ||
           ((often || constantly) && down.run_bytes < TRIVIAL_SHARE_OF_HEAP * heap_bytes) ||
           (often && constantly && falls_are_jitter(load, curve, up, &down));
}

/* The share of the allocations that were made in frames where the figure did not move. */
static double uncounted_share(const workload *load, const heap_curve *curve) {
    double all = 0;
    double level = 0;
    for (size_t i = 0; i < curve->move_count; i++) {
        const heap_move *move = &curve->moves[i];
        all += move->allocs;
        level += move->allocs - workload_allocs(load, move->row, move->row + 1);
    }
    return level / all;
}

/* Every frame of a burst may be long, but only a pause is longer than the frames beside it. */
static bool looks_like_a_pause(const workload *load, size_t row) {
    assert(row > 0); /* a move needs a reading before it */
    double after_us = load->work_us[row + 1 < load->set->count ? row + 1 : row];
    return workload_is_spike(load, row) &&
           load->work_us[row] > SPIKE_FACTOR * fmin(load->work_us[row - 1], after_us);
}

static bool rises_at_pauses(const workload *load, const heap_curve *curve) {
    size_t paused = 0;
    for (size_t i = 0; i < curve->move_count; i++) {
        paused += curve->moves[i].bytes > 0 && looks_like_a_pause(load, curve->moves[i].row);
    }
    return (double)paused > PAUSED_STEP_SHARE * (double)(curve->move_count - curve->fall_count);
}

static heap_shape judge_shape(const workload *load, const heap_curve *curve, const move_means *up) {
    if (!curve->moves || curve->move_count <= 1 + load->set->count / FROZEN_FRAMES_A_MOVE) {
        return HEAP_FROZEN;
    }
    if (is_freed_by_hand(load, curve, up) && !falls_at_counted_collections(load, curve)) {
        return HEAP_MANUAL;
    }
    double uncounted = uncounted_share(load, curve);
    bool undercounts =
        load->allocs && percentile_is_under(curve, rise_per_alloc, 50, LEAST_OBJECT_BYTES);
    if ((uncounted > SOME_UNCOUNTED_SHARE && rises_at_pauses(load, curve)) ||
        (uncounted > MOSTLY_UNCOUNTED_SHARE && undercounts &&
         percentile_of_moves(curve, allocs_between, 50) > LEAST_NURSERY_OBJECTS)) {
        return HEAP_STAIRCASE;
    }
    if (curve->fall_count == 0) {
        return undercounts ? HEAP_MANUAL : HEAP_GROWING;
    }
    return HEAP_SAWTOOTH;
}

/* Each rise in a frame that allocates votes for the size of its climb, so neither jitter nor one
 * huge allocation decides it. */
static double usual_climb_bytes(const workload *load, const heap_curve *curve) {
    double *votes = alloc_zeroed(curve->move_count, sizeof *votes);
    size_t count = 0;
    for (size_t next = 0; next < curve->move_count; next++) {
        size_t first_vote = count;
        double climb = 0;
        for (; next < curve->move_count && curve->moves[next].bytes > 0; next++) {
            climb += curve->moves[next].bytes;
            count += !workload_is_quiet(load, curve->moves[next].row);
        }
        for (size_t i = first_vote; i < count; i++) {
            votes[i] = climb;
        }
    }
    double usual = fmax(0, percentile_of(votes, count, CLIMB_PERCENTILE));
    free(votes);
    return usual;
}

heap_curve heap_curve_read(const workload *load) {
    heap_curve curve = {.bytes = frames_values(load->set, SERIES_HEAP), .sample_rows = 1};
    if (!curve.bytes) {
        return curve;
    }
    find_moves(load, &curve);
    if (!percentile_is_under(&curve, rows_between, SHORT_GAP_PERCENTILE, 2)) {
        double gap_rows = percentile_of_moves(&curve, rows_between, SHORT_GAP_PERCENTILE);
        if (percentile_of_moves(&curve, rows_between, 50) <= SAMPLING_SPREAD * gap_rows) {
            curve.sample_rows = (size_t)gap_rows;
        }
    }
    assert(curve.sample_rows >= 1);
    move_means up = measure_moves(&curve, 1);
    curve.risen_bytes = up.bytes;
    curve.climb_bytes = usual_climb_bytes(load, &curve);
    curve.bytes_per_alloc = up.bytes_per_alloc;
    curve.shape = judge_shape(load, &curve, &up);
    curve.blurred = curve.shape == HEAP_SAWTOOTH && load->allocs &&
                    uncounted_share(load, &curve) > SOME_UNCOUNTED_SHARE;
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
