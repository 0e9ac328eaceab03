#include "memory_use.h"

#include "alloc.h"
#include "pauses.h"

/* A burst is an order of magnitude above the quietest frames. */
static const double BURST_FACTOR = 10;
enum {
    QUIET_PERCENTILE = 10
};

double collection_pause_us(const causes *study, size_t index) {
    const collection *items = study->collections.items;
    double sum_us = 0;
    for (size_t row = index > 0 ? items[index - 1].row + 1 : 0; row <= items[index].row; row++) {
        sum_us += study->pause_us[row];
    }
    return items[index].pause_unknown ? UNKNOWN : sum_us;
}

static double overlong_pause_us(const causes *study) {
    double peak_bytes = 0;
    double longest_us = 0;
    for (size_t row = 0; row < study->load.set->count; row++) {
        peak_bytes = fmax(peak_bytes, amount_at(study->heap.bytes, row));
        longest_us = fmax(longest_us, study->pause_us[row]);
    }
    return peak_bytes > 0 && longest_us > pauses_longest_us(peak_bytes) ? longest_us : UNKNOWN;
}

static void measure_collections(const causes *study, memory_use *use) {
    const frames *set = study->load.set;
    const collections *found = &study->collections;
    double *freed = alloc_zeroed(found->count, sizeof *freed);
    double *pause_us = alloc_zeroed(found->count, sizeof *pause_us);
    for (size_t i = 0; i < found->count; i++) {
        freed[i] = found->items[i].freed_bytes;
        pause_us[i] = collection_pause_us(study, i);
    }
    use->freed_bytes = percentile_of(freed, found->count, 50);
    use->pause_us = percentile_of(pause_us, found->count, 50);
    use->longest_pause_us = percentile_of(pause_us, found->count, 100);
    free(freed);
    free(pause_us);

    double between_us = 0;
    bool shown =
        found->reported_pause_us || (found->count > 0 ? is_known(use->pause_us) : found->known);
    use->total_pause_us = shown ? 0 : UNKNOWN;
    for (size_t row = 0; row < set->count; row++) {
        use->total_pause_us += study->pause_us[row];
        if (found->count > 1 && row > found->items[0].row &&
            row <= found->items[found->count - 1].row) {
            between_us += set->frame_us[row];
        }
    }
    use->period_us = found->count > 1 ? between_us / (double)(found->count - 1) : UNKNOWN;
}

/* Only a heap that frees nothing between collections shows all that was allocated. */
static double allocation_rate(const causes *study) {
    const heap_curve *heap = &study->heap;
    if (heap->shape != HEAP_SAWTOOTH && heap->shape != HEAP_GROWING) {
        return UNKNOWN;
    }
    double bytes = heap->risen_bytes;
    for (size_t i = 0; i < heap->move_count; i++) {
        bytes += heap->moves[i].bytes < 0 ? heap->moves[i].allocs * heap->bytes_per_alloc : 0;
    }
    double total_us = 0;
    for (size_t row = 0; row < study->load.set->count; row++) {
        total_us += study->load.set->frame_us[row];
    }
    return 1e6 * bytes / total_us;
}

static void measure_allocs(const workload *load, memory_use *use) {
    distribution allocs = {0};
    if (load->allocs) {
        distribution_add(&allocs, load->allocs, load->set->count);
    }
    use->usual_allocs = distribution_percentile(&allocs, 50);
    use->peak_allocs = distribution_percentile(&allocs, 100);
    double quietest = distribution_percentile(&allocs, QUIET_PERCENTILE);
    tally bursts = distribution_above(&allocs, fmax(HEAVY_ALLOCS, BURST_FACTOR * quietest));
    use->quiet_allocs = use->burst_allocs = UNKNOWN;
    if (bursts.sum > allocs.sum / 2 && bursts.count < allocs.count) {
        int burst_percent = (int)(100 * (double)bursts.count / (double)allocs.count);
        use->quiet_allocs = distribution_percentile(&allocs, (100 - burst_percent) / 2);
        use->burst_allocs = bursts.sum / (double)bursts.count;
    }
    distribution_free(&allocs);
}

memory_use memory_use_measure(const causes *study) {
    memory_use use = {.allocated_bytes_per_s = allocation_rate(study)};
    use.overlong_pause_us =
        study->collections.reported_pause_us ? overlong_pause_us(study) : UNKNOWN;
    measure_collections(study, &use);
    measure_allocs(&study->load, &use);
    return use;
}
