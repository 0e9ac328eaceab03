/* Tells a leak from warm-up and from garbage.
 *
 *   1. Read the floor: the lowest heap after each collection, or every reading where none is made.
 *   2. Cut the run into quarters, and take the lowest reading of each.
 *   3. It leaks if those keep rising to the end, by more than the readings scatter.
 *
 * Lows of 20, 25, 30 and 35 MB are a leak. Lows of 20, 30, 31 and 31 MB are warm-up.
 *
 * Garbage that a generational collector has promoted lifts the floor until a major collection frees
 * it. That can look like a leak, or hide one. */
#include "heap_floor.h"

#include "alloc.h"

#include <assert.h>

enum {
    QUARTERS = 4
};
/* Promoted garbage and fragmentation lift a floor by a few percent. */
static const double LEAK_GROWTH_SHARE = 0.05;
/* Whatever is in use at a collection scatters the readings, and a trend must stand out of that. */
static const double LEAK_GROWTH_SCATTERS = 1.5;
static const double DIP_SCATTERS = 0.5;
/* A leak adds about as much in the last quarter as in the others; warm-up does not. */
static const double LEAST_SHARE_OF_MEAN_RISE = 0.4;
static const double FLAT_SHARE = 0.2;
/* Growth that no collection has tested may be garbage, but few collectors let a heap double, once
 * it is past the size at which they first run. */
static const double UNCOLLECTED_GROWTH_FACTOR = 2;
static const double FIRST_COLLECTION_BYTES = 4e6;

typedef struct {
    double us;
    double bytes;
} reading;

typedef struct {
    reading *items;
    size_t count;
} readings;

typedef struct {
    reading lows[QUARTERS];
    double means[QUARTERS];
    size_t last_count;    /* of readings in the last quarter */
    double scatter_bytes; /* the median change from one reading to the next */
} quarters;

/* A collected heap shows its floor only after collections. Any other shows it in every frame. */
static readings take_readings(const causes *study) {
    readings taken = {0};
    const double *bytes = study->heap.bytes;
    const collections *found = &study->collections;
    size_t rows = study->load.set->count;
    bool collected = study->heap.shape >= HEAP_SAWTOOTH;
    for (size_t i = 0; i < (collected ? found->count : rows); i++) {
        size_t row = collected ? found->items[i].row : i;
        size_t end = !collected ? row + 1 : i + 1 < found->count ? found->items[i + 1].row : rows;
        size_t lowest = row;
        for (; row < end; row++) {
            lowest = !is_known(bytes[lowest]) || bytes[row] < bytes[lowest] ? row : lowest;
        }
        if (is_known(bytes[lowest])) {
            APPEND(taken.items, taken.count,
                   (reading){(double)study->load.set->start_us[lowest], bytes[lowest]});
        }
    }
    return taken;
}

static double scatter_of(readings taken) {
    double *changes = alloc_zeroed(taken.count, sizeof *changes);
    for (size_t i = 1; i < taken.count; i++) {
        changes[i - 1] = fabs(taken.items[i].bytes - taken.items[i - 1].bytes);
    }
    double median = percentile_of(changes, taken.count - 1, 50);
    free(changes);
    return median;
}

/* The quarters are equal in time, except that each has at least one reading. */
static quarters cut_into_quarters(readings taken) {
    assert(taken.count >= QUARTERS);
    quarters found = {.scatter_bytes = scatter_of(taken)};
    double first_us = taken.items[0].us;
    double quarter_us = (taken.items[taken.count - 1].us - first_us) / QUARTERS;
    size_t next = 0;
    for (size_t quarter = 0; quarter < QUARTERS; quarter++) {
        size_t first = next;
        size_t later = QUARTERS - 1 - quarter;
        double end_us = later > 0 ? first_us + (double)(quarter + 1) * quarter_us : INFINITY;
        found.lows[quarter] = taken.items[first];
        do {
            reading each = taken.items[next++];
            found.lows[quarter] =
                each.bytes < found.lows[quarter].bytes ? each : found.lows[quarter];
            found.means[quarter] += each.bytes;
        } while (next + later < taken.count && taken.items[next].us < end_us);
        found.means[quarter] /= (double)(next - first);
        found.last_count = next - first;
    }
    return found;
}

static bool keeps_rising(const quarters *seen) {
    const reading *lows = seen->lows;
    for (size_t i = 1; i < QUARTERS; i++) {
        if (lows[i].bytes < lows[i - 1].bytes - DIP_SCATTERS * seen->scatter_bytes) {
            return false;
        }
    }
    double least_rise = LEAST_SHARE_OF_MEAN_RISE * (lows[3].bytes - lows[0].bytes) / (QUARTERS - 1);
    double last_rise = fmax(lows[3].bytes - lows[2].bytes, seen->means[3] - seen->means[2]);
    /* One step up, as when a level loads, leaves the last quarter flat. */
    bool ends_flat =
        seen->last_count > 1 && seen->means[3] - lows[3].bytes < FLAT_SHARE * least_rise;
    return lows[3].bytes > lows[1].bytes && last_rise > least_rise && !ends_flat;
}

/* The first quarter is mostly warm-up, so growth counts from the second. */
static floor_trend judge_trend(const causes *study, const quarters *seen) {
    const reading *lows = seen->lows;
    if (study->heap.shape == HEAP_GROWING && study->collections.count == 0) {
        bool doubled =
            lows[3].bytes > UNCOLLECTED_GROWTH_FACTOR * fmax(FIRST_COLLECTION_BYTES, lows[0].bytes);
        return doubled && !study->collections.reported && keeps_rising(seen) ? FLOOR_LEAKING
                                                                             : FLOOR_UNKNOWN;
    }
    if (!keeps_rising(seen)) {
        double least =
            fmax(LEAK_GROWTH_SHARE * lows[0].bytes, LEAK_GROWTH_SCATTERS * seen->scatter_bytes);
        return lows[3].bytes - lows[0].bytes > least ? FLOOR_WARMED_UP : FLOOR_LEVEL;
    }
    double least =
        fmax(LEAK_GROWTH_SHARE * lows[1].bytes, LEAK_GROWTH_SCATTERS * seen->scatter_bytes);
    return lows[3].bytes - lows[1].bytes > least ? FLOOR_LEAKING : FLOOR_UNCLEAR;
}

static double latest_limit(const frames *set) {
    const double *limits = frames_values(set, SERIES_HEAP_LIMIT);
    for (size_t row = set->count; limits && row-- > 0;) {
        if (limits[row] > 0) {
            return limits[row];
        }
    }
    return UNKNOWN;
}

heap_floor heap_floor_judge(const causes *study) {
    const frames *set = study->load.set;
    heap_floor found = {FLOOR_UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, latest_limit(set), UNKNOWN};
    if (!heap_is_usable(&study->heap) || set->count < FLOOR_LEAST_FRAMES) {
        return found;
    }
    readings taken = take_readings(study);
    if (taken.count >= FLOOR_LEAST_COLLECTIONS) {
        quarters seen = cut_into_quarters(taken);
        reading since = seen.lows[1];
        reading low = seen.lows[QUARTERS - 1];
        found.trend = judge_trend(study, &seen);
        found.first_bytes = seen.lows[0].bytes;
        found.last_bytes = low.bytes;
        found.bytes_per_s = 1e6 * (low.bytes - since.bytes) / (low.us - since.us);
        if (found.trend == FLOOR_LEAKING) {
            double later_s = ((double)frames_end_us(set) - low.us) / 1e6;
            found.last_bytes =
                fmin(taken.items[taken.count - 1].bytes, low.bytes + found.bytes_per_s * later_s);
            double room = found.limit_bytes - found.last_bytes;
            found.us_to_limit = room < 0 ? 0 : 1e6 * room / found.bytes_per_s;
        }
    }
    free(taken.items);
    return found;
}

value heap_floor_leak(const heap_floor *floor) {
    if (floor->trend == FLOOR_UNKNOWN || floor->trend == FLOOR_UNCLEAR) {
        return value_unknown();
    }
    return value_flag(floor->trend == FLOOR_LEAKING);
}

const char *floor_trend_name(floor_trend trend) {
    static const char *const NAMES[] = {
        [FLOOR_LEVEL] = "level",
        [FLOOR_WARMED_UP] = "warmed_up",
        [FLOOR_UNCLEAR] = "unclear",
        [FLOOR_LEAKING] = "leaking",
    };
    return NAMES[trend];
}
