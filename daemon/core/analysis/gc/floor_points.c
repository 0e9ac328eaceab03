/* Picks the readings that a leak is judged on. Say that collections leave 30, 45, 60, 34, 49, 64
 * and 38 MB. The minor ones only promote garbage. The leak is in 30, 34 and 38, after the deep
 * falls.
 *
 *   1. Find how deep a typical fall is. Each counts by its depth, and by how long the heap stood
 *      near its top. So major collections outweigh many minor ones, and a brief spike does not.
 *   2. Take the end of each fall that is nearly as deep. It may take several steps, as under G1.
 *   3. Keep the lowest in each slice of the run, and note what was allocated just before it.
 *
 * The falls are read off the heap even where the runtime counts its collections. A count does not
 * say which were major, leaves out G1's Remark, and comes after LuaJIT's lowest reading. */
#include "floor_points.h"

#include "alloc.h"

#include <assert.h>

/* Major collections vary, but a minor one seldom frees this share of what they do. */
static const double DEEP_FALL_SHARE = 0.65;
/* A fall is over once the heap has climbed back by this share of the least that counts. */
static const double REBOUND_SHARE = 0.25;

/* Short-lived objects die evenly between two ages, in frames. */
static const struct {
    double first_death;
    double last_death;
} LIFETIMES[LIFETIME_COUNT] = {
    /* At scattered ages, each about 1.4 times the one before... */
    {3, 9},
    {4, 13},
    {6, 18},
    {8, 25},
    {12, 37},
    {17, 52},
    {25, 75},
    {35, 106},
    {50, 151},
    {72, 216},
    /* ...or all at nearly the same age, as particles do. */
    {9, 13},
    {14, 18},
    {20, 26},
    {28, 36},
    {40, 50},
    {56, 72},
};

typedef struct {
    size_t peak;
    size_t trough;
} fall;

/* Moves on to the next fall of more than `least_bytes`. False if there is none. */
static bool find_next_fall(const double *bytes, size_t row_count, double least_bytes, fall *found) {
    size_t peak = found->trough;
    size_t row = peak;
    for (; row < row_count && !(bytes[peak] - bytes[row] > least_bytes); row++) {
        peak = bytes[row] >= bytes[peak] || !is_known(bytes[peak]) ? row : peak;
    }
    *found = (fall){peak, row};
    for (; row < row_count && !(bytes[row] - bytes[found->trough] > REBOUND_SHARE * least_bytes);
         row++) {
        found->trough = bytes[row] < bytes[found->trough] ? row : found->trough;
    }
    return found->trough < row_count;
}

static double typical_fall_bytes(const double *bytes, size_t row_count) {
    double weights = 0;
    double sum = 0;
    for (fall each = {0}; find_next_fall(bytes, row_count, 0, &each);) {
        double depth = bytes[each.peak] - bytes[each.trough];
        size_t first = each.peak;
        while (first > 0 && !(fabs(bytes[first - 1] - bytes[each.peak]) >= depth / 2)) {
            first--;
        }
        double weight = depth * (double)(each.trough - first);
        weights += weight;
        sum += weight * depth;
    }
    return weights > 0 ? sum / weights : 0;
}

floor_rows floor_find_troughs(const heap_curve *heap, size_t row_count) {
    floor_rows troughs = {0};
    double least_bytes = DEEP_FALL_SHARE * typical_fall_bytes(heap->bytes, row_count);
    for (fall each = {0}; find_next_fall(heap->bytes, row_count, least_bytes, &each);) {
        APPEND(troughs.rows, troughs.count, each.trough);
    }
    return troughs;
}

/* Without allocation counts, a sawtooth's rises stand in for them. */
static double allocated_in(const workload *load, const heap_curve *heap, size_t row) {
    if (load->allocs || heap->shape != HEAP_SAWTOOTH || row == 0) {
        return amount_at(load->allocs, row);
    }
    return fmax(0, heap->bytes[row] - heap->bytes[row - 1]);
}

static void add_point(const workload *load, const heap_curve *heap, size_t row,
                      floor_points *points) {
    assert(points->count < FLOOR_MOST_POINTS && is_known(heap->bytes[row]));
    floor_point *point = &points->items[points->count++];
    *point = (floor_point){.at = (double)row / (double)load->set->count, .bytes = heap->bytes[row]};
    for (size_t i = 0; i < LIFETIME_COUNT; i++) {
        double last_death = LIFETIMES[i].last_death;
        double dying_frames = last_death - LIFETIMES[i].first_death;
        for (size_t age = 0; age <= row && (double)age < last_death; age++) {
            double surviving = fmin(1, (last_death - (double)age) / dying_frames);
            point->alive[i] += surviving * allocated_in(load, heap, row - age);
        }
    }
}

floor_points floor_points_of(const workload *load, const heap_curve *heap,
                             const floor_rows *taken) {
    floor_points points = {0};
    size_t row_count = load->set->count;
    if (is_known(heap->bytes[0])) {
        add_point(load, heap, 0, &points);
    }
    for (size_t next = 0; next < taken->count;) {
        size_t lowest = taken->rows[next];
        size_t slice = lowest * FLOOR_SLICES / row_count;
        for (; next < taken->count && taken->rows[next] * FLOOR_SLICES / row_count == slice;
             next++) {
            size_t row = taken->rows[next];
            lowest = heap->bytes[row] < heap->bytes[lowest] ? row : lowest;
        }
        if (lowest > 0) {
            add_point(load, heap, lowest, &points);
        }
    }
    return points;
}
