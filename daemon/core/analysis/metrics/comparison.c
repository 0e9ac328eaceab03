/* Say that P99 is 10.0 ms in the base's runs and 11.2 ms in the new ones. Is the 1.2 ms real?
 *
 * 1. Within runs: subtract the base's replicates (see resample.c) from the new side's. How far
 * those differences reach, downwards and upwards, is what the frames leave unsure.
 * 2. Between runs: add whatever the runs of a side scatter beyond that.
 * 3. Widen both into an interval. The 5% of false alarms is split among all the gates of all the
 *    pairs, so with 10 gates each interval may be wrong one time in 200.
 * 4. The change is worse if it is over the threshold, and its interval leaves out zero. From +0.7
 * to +1.7 ms it is worse. From -0.3 to +2.7 ms it is unknown.
 * 5. A pair is worse if any gate is, and unknown if no gate rules out a large worsening.
 *
 * With one run a side, step 2 has nothing to go on, so a noisy machine can look like a regression.
 */
#include "comparison.h"

#include "alloc.h"

#include <assert.h>
#include <string.h>

/* The replicates' reach is read at their 1st and 99th percentiles. A standard deviation would miss
 * the one replicate in fifty in which P99 falls off a cliff, or a rare event is absent. */
enum {
    REACH_RANK = REPLICATES / 100
};
static const double REACH_IN_ERRORS = 2.326;
/* The bootstrap is only approximate, so it spends only this much of its false alarms. */
static const double BOOTSTRAP_SHARE = 0.4;
/* The cut with the fewest blocks is so rough that it is used only where the error has grown this
 * much with the length of the blocks, which shows that slow stretches are longer still. */
static const double STILL_GROWING = 1.3;
/* An interval that leaves room for a worsening this large, or twice the threshold, says nothing. */
static const double LARGE_CHANGE = 0.25;

static double mean_of(const figure *side) {
    return side ? side->total->value / (double)side->run_count : UNKNOWN;
}

/* How far the errors reach upwards, or with a sign of -1 downwards. */
static double reach_of(const double *errors, double sign) {
    double furthest[REACH_RANK] = {0}; /* rising */
    for (size_t i = 0; i < REPLICATES; i++) {
        for (size_t at = 0; at < REACH_RANK && sign * errors[i] > furthest[at]; at++) {
            furthest[at > 0 ? at - 1 : 0] = furthest[at];
            furthest[at] = sign * errors[i];
        }
    }
    return furthest[0];
}

/* Blocks that are shorter than a slow stretch understate the error, so the widest cut counts. */
static uncertainty within_runs(const figure *base, const figure *changed) {
    uncertainty widest = {.block_degrees = MOST_BLOCKS - 1};
    double first_width = 0;
    assert(base->run_count > 0 && changed->run_count > 0);
    for (size_t cut = 0; cut < CUTS; cut++) {
        if (cut + 1 == CUTS && widest.below + widest.above <= STILL_GROWING * first_width) {
            break;
        }
        double errors[REPLICATES];
        for (size_t i = 0; i < REPLICATES; i++) {
            errors[i] = changed->total->errors[cut][i] / (double)changed->run_count -
                        base->total->errors[cut][i] / (double)base->run_count;
        }
        double blocks = (double)blocks_in_cut(cut);
        double scale = sqrt(blocks / (blocks - 1)) / REACH_IN_ERRORS;
        double below = scale * reach_of(errors, -1), above = scale * reach_of(errors, 1);
        first_width = cut == 0 ? below + above : first_width;
        if (below + above > widest.below + widest.above || cut + 1 == CUTS) {
            widest.block_degrees = blocks_in_cut(cut) - 1;
        }
        widest.below = fmax(widest.below, below);
        widest.above = fmax(widest.above, above);
    }
    return widest;
}

/* Squared distances of runs from their own side's mean, as shares of the pair's level. */
typedef struct {
    double squares;
    size_t degrees;
} scatter;

static double level_of(const figure *base, const figure *changed) {
    return (fabs(mean_of(base)) + fabs(mean_of(changed))) / 2;
}

static void add_scatter(const pairing *pair, const char *name, scatter *total) {
    const figure *sides[] = {run_group_find(pair->base, name), run_group_find(pair->changed, name)};
    double level = level_of(sides[0], sides[1]);
    for (size_t side = 0; side < COUNT_OF(sides) && level > 0; side++) {
        total->degrees += sides[side]->run_count - 1;
        for (size_t i = 0; i < sides[side]->run_count; i++) {
            total->squares += pow((sides[side]->values[i] - mean_of(sides[side])) / level, 2);
        }
    }
}

static double variance_of(scatter found) {
    return found.degrees > 0 ? found.squares / (double)found.degrees : 0;
}

/* Three runs say little about their own noise, so cells pool it. A cell that is noisier than the
 * pool keeps its own. */
static void add_between_runs(const pairing *pair, const pairing *pool, size_t pool_count,
                             const figure *base, const figure *changed, uncertainty *spread) {
    scatter own = {0}, pooled = {0};
    add_scatter(pair, base->name, &own);
    for (size_t i = 0; i < pool_count; i++) {
        add_scatter(&pool[i], base->name, &pooled);
    }
    double variance = fmax(variance_of(own), variance_of(pooled)) *
                      pow(level_of(base, changed), 2) *
                      (1 / (double)base->run_count + 1 / (double)changed->run_count);
    spread->between = sqrt(fmax(0, variance - pow(fmin(spread->below, spread->above), 2)));
    spread->run_degrees = pooled.degrees;
}

static void add_change(pairing *pair, const figure *which, const pairing *pool, size_t pool_count) {
    const figure *base = run_group_find(pair->base, which->name);
    const figure *changed = run_group_find(pair->changed, which->name);
    change found = {.figure = which, .base = mean_of(base), .changed = mean_of(changed)};
    if (base && changed) {
        found.gates = base->gates || changed->gates;
        found.spread = within_runs(base, changed);
        add_between_runs(pair, pool, pool_count, base, changed, &found.spread);
    }
    APPEND(pair->changes, pair->change_count, found);
}

static void measure_pair(pairing *pair, const pairing *pool, size_t pool_count) {
    const run_group *sides[] = {pair->base, pair->changed};
    for (topic each = 0; each < TOPIC_COUNT; each++) {
        for (size_t side = 0; side < COUNT_OF(sides); side++) {
            for (size_t i = 0; i < sides[side]->figure_count; i++) {
                const figure *which = &sides[side]->figures[i];
                if (which->topic == each && !pairing_find(pair, which->name)) {
                    add_change(pair, which, pool, pool_count);
                }
            }
        }
    }
}

/* The mean over the cells that have the figure on both sides. */
static change average_change(const pairing *pairs, size_t count, const figure *which) {
    change mean = {.figure = which, .spread.block_degrees = MOST_BLOCKS - 1};
    double cells = 0;
    for (size_t i = 0; i < count; i++) {
        const change *one = pairing_find(&pairs[i], which->name);
        if (one && is_known(one->changed - one->base)) {
            cells++;
            mean.gates |= one->gates;
            mean.base += one->base;
            mean.changed += one->changed;
            mean.spread.below = hypot(mean.spread.below, one->spread.below);
            mean.spread.above = hypot(mean.spread.above, one->spread.above);
            mean.spread.between = hypot(mean.spread.between, one->spread.between);
            mean.spread.run_degrees = one->spread.run_degrees;
        }
    }
    mean.base /= cells;
    mean.changed /= cells;
    mean.spread.below /= cells;
    mean.spread.above /= cells;
    mean.spread.between /= cells;
    return mean;
}

static void average_pairs(const pairing *pairs, size_t count, pairing *overall) {
    for (topic each = 0; each < TOPIC_COUNT; each++) {
        for (size_t pair_at = 0; pair_at < count; pair_at++) {
            const pairing *pair = &pairs[pair_at];
            for (size_t i = 0; i < pair->change_count; i++) {
                const figure *which = pair->changes[i].figure;
                if (which->topic == each && !pairing_find(overall, which->name)) {
                    APPEND(overall->changes, overall->change_count,
                           average_change(pairs, count, which));
                }
            }
        }
    }
}

/* Sets the interval and the verdict. Returns whether the interval is narrow enough to mean much. */
static bool judge_change(change *self, double tail, double threshold) {
    const uncertainty *spread = &self->spread;
    double difference = self->changed - self->base, size = fabs(self->base);
    self->low = self->high = self->detectable = UNKNOWN;
    if (!is_known(difference)) {
        return false;
    }
    double within =
        fmax(REACH_IN_ERRORS, student_limit(BOOTSTRAP_SHARE * tail, spread->block_degrees));
    double between =
        spread->run_degrees > 0 ? spread->between * student_limit(tail, spread->run_degrees) : 0;
    self->low = difference - hypot(within * spread->below, between);
    self->high = difference + hypot(within * spread->above, between);
    assert(!(self->low > difference || self->high < difference));

    bool flipped = self->figure->higher_is_better;
    double worsening = flipped ? -difference : difference;
    double least = flipped ? -self->high : self->low, most = flipped ? -self->low : self->high;
    bool is_narrow = most <= fmax(LARGE_CHANGE, 2 * threshold) * size;
    self->detectable = size > 0 ? fmax(threshold, (worsening - least) / size) : UNKNOWN;
    if (fabs(worsening) <= threshold * size) {
        self->verdict = is_narrow ? VERDICT_SAME : VERDICT_UNKNOWN;
    } else {
        self->verdict = least > 0 ? VERDICT_WORSE : most < 0 ? VERDICT_BETTER : VERDICT_UNKNOWN;
    }
    return is_narrow;
}

static void judge_pair(pairing *pair, double tail, double threshold) {
    size_t verdicts[VERDICT_WORSE + 1] = {0}, narrow = 0, wide = 0;
    const change *slowest = pairing_find(pair, "low1_fps"); /* judged before the percentiles */
    pair->detectable = UNKNOWN;
    for (size_t at = 0; at < pair->change_count; at++) {
        change *one = &pair->changes[at];
        bool is_narrow = judge_change(one, tail, threshold);
        if (one->figure->defers_to_low && one->verdict == VERDICT_WORSE && slowest &&
            slowest->verdict == VERDICT_BETTER) {
            one->gates = false;
        }
        if (one->gates) {
            verdicts[one->verdict]++;
            /* No hitches on either side says nothing of the other gates. */
            narrow += is_narrow && one->base != 0;
            wide += !is_narrow;
            pair->detectable = fmin(pair->detectable, one->detectable);
        }
    }
    bool is_blind = narrow == 0 && (wide > 0 || verdicts[VERDICT_SAME] == 0);
    pair->verdict = verdicts[VERDICT_WORSE]    ? VERDICT_WORSE
                    : is_blind                 ? VERDICT_UNKNOWN
                    : verdicts[VERDICT_BETTER] ? VERDICT_BETTER
                                               : VERDICT_SAME;
}

static size_t count_gates(const pairing *pair) {
    size_t gates = 0;
    for (size_t i = 0; i < pair->change_count; i++) {
        gates += pair->changes[i].gates;
    }
    return gates;
}

void pairings_judge(pairing *pairs, size_t count, double threshold, pairing *overall) {
    size_t gates = 0;
    for (size_t pair_at = 0; pair_at < count; pair_at++) {
        pairing *pair = &pairs[pair_at];
        measure_pair(pair, overall ? pairs : pair, overall ? count : 1);
        gates += count_gates(pair);
    }
    if (overall) {
        average_pairs(pairs, count, overall);
        gates += count > 1 ? count_gates(overall) : 0;
    }
    /* Bonferroni's split holds however the gates are correlated. */
    double tail = FALSE_ALARM_RATE / fmax(2, (double)gates);
    for (size_t pair_at = 0; pair_at < count; pair_at++) {
        pairing *pair = &pairs[pair_at];
        judge_pair(pair, tail, threshold);
    }
    if (overall) {
        judge_pair(overall, tail, threshold);
    }
}

void pairing_free(pairing *self) {
    free(self->changes);
    *self = (pairing){0};
}

const change *pairing_find(const pairing *self, const char *name) {
    for (size_t i = 0; i < self->change_count; i++) {
        if (strcmp(self->changes[i].figure->name, name) == 0) {
            return &self->changes[i];
        }
    }
    return NULL;
}
