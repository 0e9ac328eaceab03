#include "heap_floor.h"

#include "alloc.h"

enum {
    QUARTERS = 4
};
/* Promoted garbage and fragmentation lift a floor by a few percent. */
static const double LEAK_GROWTH_SHARE = 0.08;
/* A leak adds about as much in each quarter; chance and warm-up do not. */
static const double LEAST_SHARE_OF_MEAN_RISE = 0.2;
/* Growth that no collection has tested may be garbage, but few collectors let a heap double. */
static const double UNCOLLECTED_GROWTH_SHARE = 1;

/* The lowest and highest of the floor's readings in a stretch. */
typedef struct {
    double low_bytes;
    double low_us; /* when */
    double high_bytes;
} stretch;

typedef struct {
    const causes *study;
    size_t *rows; /* where the heap shows its floor */
    size_t count;
} readings;

/* A collected heap shows its floor only after collections. Any other shows it in every frame. */
static readings take_readings(const causes *study) {
    readings taken = {.study = study};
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
            APPEND(taken.rows, taken.count, lowest);
        }
    }
    return taken;
}

static stretch survey(const readings *taken, size_t first, size_t end) {
    stretch found = {.low_bytes = INFINITY};
    for (size_t i = first; i < end; i++) {
        double bytes = taken->study->heap.bytes[taken->rows[i]];
        if (bytes < found.low_bytes) {
            found.low_bytes = bytes;
            found.low_us = (double)taken->study->load.set->start_us[taken->rows[i]];
        }
        found.high_bytes = fmax(found.high_bytes, bytes);
    }
    return found;
}

static void survey_quarters(const readings *taken, size_t first, stretch quarters[QUARTERS]) {
    size_t count = taken->count - first;
    for (size_t i = 0; i < QUARTERS; i++) {
        quarters[i] =
            survey(taken, first + count * i / QUARTERS, first + count * (i + 1) / QUARTERS);
    }
}

static bool keeps_rising(const stretch quarters[QUARTERS], size_t readings_a_quarter) {
    const stretch *last = &quarters[QUARTERS - 1];
    double least_rise =
        LEAST_SHARE_OF_MEAN_RISE * (last->low_bytes - quarters[0].low_bytes) / (QUARTERS - 1);
    for (size_t i = 1; i < QUARTERS; i++) {
        if (quarters[i].low_bytes - quarters[i - 1].low_bytes <= fmax(0, least_rise)) {
            return false;
        }
    }
    return readings_a_quarter < 2 || last->high_bytes - last->low_bytes > least_rise;
}

static floor_trend judge_trend(const readings *taken, stretch quarters[QUARTERS]) {
    bool rising = keeps_rising(quarters, taken->count / QUARTERS);
    /* A leak may begin late. Then the floor ends above all that the first half saw. */
    if (!rising && taken->count / 2 >= FLOOR_LEAST_COLLECTIONS &&
        quarters[QUARTERS - 1].low_bytes > survey(taken, 0, taken->count / 2).high_bytes) {
        stretch late[QUARTERS];
        survey_quarters(taken, taken->count / 2, late);
        rising = keeps_rising(late, taken->count / 2 / QUARTERS);
    }
    double growth = quarters[QUARTERS - 1].low_bytes / quarters[0].low_bytes - 1;
    if (!rising) {
        bool rose =
            growth > LEAK_GROWTH_SHARE && quarters[QUARTERS - 1].low_bytes > quarters[0].low_bytes;
        return rose ? FLOOR_WARMED_UP : FLOOR_LEVEL;
    }
    if (taken->study->heap.shape == HEAP_GROWING && taken->study->collections.count == 0) {
        return growth > UNCOLLECTED_GROWTH_SHARE ? FLOOR_LEAKING : FLOOR_UNKNOWN;
    }
    return growth > LEAK_GROWTH_SHARE ? FLOOR_LEAKING : FLOOR_CREEPING;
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
        stretch quarters[QUARTERS];
        survey_quarters(&taken, 0, quarters);
        const stretch *last = &quarters[QUARTERS - 1];
        found.trend = judge_trend(&taken, quarters);
        found.first_bytes = quarters[0].low_bytes;
        found.last_bytes = last->low_bytes;
        found.bytes_per_s =
            1e6 * (last->low_bytes - quarters[1].low_bytes) / (last->low_us - quarters[1].low_us);
        if (found.trend == FLOOR_LEAKING) {
            double since_s = ((double)set->start_us[set->count - 1] - last->low_us) / 1e6;
            double latest = study->heap.bytes[taken.rows[taken.count - 1]];
            found.last_bytes = fmin(latest, last->low_bytes + found.bytes_per_s * since_s);
            double room = found.limit_bytes - found.last_bytes;
            found.us_to_limit = room < 0 ? 0 : 1e6 * room / found.bytes_per_s;
        }
    }
    free(taken.rows);
    return found;
}

const char *floor_trend_name(floor_trend trend) {
    static const char *const NAMES[] = {
        [FLOOR_LEVEL] = "level",
        [FLOOR_WARMED_UP] = "warmed_up",
        [FLOOR_CREEPING] = "creeping",
        [FLOOR_LEAKING] = "leaking",
    };
    return NAMES[trend];
}
