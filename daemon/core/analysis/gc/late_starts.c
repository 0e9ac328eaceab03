/* Finds the pauses of collections that run between the game's callbacks.
 *
 *   1. A late start is a slow frame whose work fits the budget, and whose wait outside every phase
 *      jumps.
 *   2. Count the collections that have one beside them, and set that against chance, which is the
 *      rate of late starts in all other frames.
 *   3. If they are too many for chance, move each collection to its late start.
 *
 * Say that 3,000 frames have 20 collections, and 30 late starts away from them. By chance, fewer
 * than one collection would have one beside it. If 12 do, those waits are the collector's.
 *
 * It needs the game's busy time, and a heap that shows the collection. One that frees nothing, and
 * any run with fewer than three, is left as waiting. */
#include "late_starts.h"

#include <assert.h>

/* A wait that is longer by this share of the budget is more than the jitter of a display's clock.
 */
static const double LATE_BUDGET_SHARE = 1.0 / 3;
/* So many standard deviations above what chance would give are no coincidence. */
static const double LINKED_DEVIATIONS = 3.5;
enum {
    /* Fewer are accidents, however rare late starts are. */
    LEAST_LINKED = 3
};

double late_start_us(const workload *load, size_t row) {
    double budget_us = load->pacing.budget_us;
    /* Work that overran is the cause of the wait for the next vsync too. */
    if (!workload_is_slow(load, row) || load->work_us[row] >= budget_us) {
        return 0;
    }
    double jump_us = workload_jump(load, load->unphased_wait_us, row);
    return jump_us > LATE_BUDGET_SHARE * budget_us ? jump_us : 0;
}

/* The rows in which a collection may have run, and the late starts among them. */
typedef struct {
    size_t first;
    size_t end;
    size_t worst_row; /* the row with the longest wait */
    size_t late_count;
    bool work_overran;
} nearby_rows;

static nearby_rows rows_near(const workload *load, size_t reach, const collections *found,
                             size_t index) {
    const collection *each = &found->items[index];
    size_t earliest = index > 0 ? each[-1].row + 1 : 0;
    size_t end = index + 1 < found->count ? each[1].first_row : load->set->count;
    nearby_rows around = {
        .first = each->first_row > earliest + reach ? each->first_row - reach : earliest,
        .end = each->row + reach + 1 < end ? each->row + reach + 1 : end,
    };
    assert(around.first < around.end);
    double most_us = 0;
    for (size_t row = around.first; row < around.end; row++) {
        double us = late_start_us(load, row);
        around.late_count += us > 0;
        around.worst_row = us > most_us ? row : around.worst_row;
        most_us = fmax(most_us, us);
        around.work_overran |= row >= each->first_row && row <= each->row &&
                               load->work_us[row] >= load->pacing.budget_us;
    }
    return around;
}

static bool go_with_collections(const workload *load, size_t reach, const collections *found) {
    double late_elsewhere = 0;
    for (size_t row = 0; row < load->set->count; row++) {
        late_elsewhere += late_start_us(load, row) > 0;
    }
    double linked = 0;
    double near_rows = 0;
    for (size_t i = 0; i < found->count; i++) {
        nearby_rows around = rows_near(load, reach, found, i);
        linked += around.late_count > 0;
        late_elsewhere -= (double)around.late_count;
        near_rows += (double)(around.end - around.first);
    }
    if (linked < LEAST_LINKED) {
        return false;
    }
    /* One more of each, since to have seen none does not make them impossible. */
    double rate =
        (fmax(0, late_elsewhere) + 1) / (fmax(0, (double)load->set->count - near_rows) + 1);
    double count = (double)found->count;
    /* The most that it can be, as it is for late starts that keep a beat. */
    double chance = fmin(1, rate * near_rows / count);
    return linked > count * chance + LINKED_DEVIATIONS * sqrt(count * chance * (1 - chance));
}

bool late_starts_match(const workload *load, size_t sample_rows, collections *found) {
    if (!load->busy_us || found->count == 0 || !go_with_collections(load, sample_rows, found)) {
        return false;
    }
    for (size_t i = 0; i < found->count; i++) {
        nearby_rows around = rows_near(load, sample_rows, found, i);
        if (around.late_count > 0 && !around.work_overran) {
            found->items[i].first_row = found->items[i].row = around.worst_row;
        }
    }
    return true;
}
