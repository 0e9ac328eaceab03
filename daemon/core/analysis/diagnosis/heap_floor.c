/* Tells a leak from warm-up and from garbage.
 *
 * The floor is the lowest heap after each collection. Besides what the game keeps, it holds objects
 * that are about to die, and garbage that only a major collection will free. Say that it reads 30,
 * 45, 60, 34, 49, 64, 38, 53 MB. The leak is in 30, 34 and 38; the rest is promoted garbage.
 *
 *   1. Read the floor. Where nothing is collected, every frame is a reading.
 *   2. Make two sets of points: all the readings, and those just after the floor fell, which are
 *      the major collections. Thin each to the lowest in every 32nd of the run.
 *   3. Fit both, as floor_fit.c does. It leaks if a steady rise clearly wins in either.
 *   4. Otherwise believe the fit that leaves less doubt. It leaks if that rises by more than
 *      chance, and the shapes that stop rising fit no better.
 *   5. A large warm-up spoils that fit, so look again without the first quarter. On this second
 *      try the rise must clearly beat every other shape.
 *
 * Promoted garbage that no major collection has tested is taken for a leak, and so is a cache that
 * is still filling. With only one or two major collections, a real leak stays unclear. */
#include "heap_floor.h"

#include "alloc.h"
#include "floor_fit.h"

#include <assert.h>

enum {
    /* One point is left for the heap at the start. */
    SLICES = FIT_MOST_POINTS - 1,
    QUARTERS = 4,
    /* Fewer can line up by chance. */
    SECOND_TRY_LEAST_POINTS = 5,
};
/* In this first share of the run, the short-lived objects have yet to build up. */
static const double SETTLING_SHARE = 0.04;
/* A fall of the floor under this share of a typical one is no major collection. */
static const double MAJOR_FALL_SHARE = 0.2;
/* Major collections speak for the run only if they go on to here, and span this much of it. */
static const double MAJORS_LEAST_END = 0.6;
static const double MAJORS_LEAST_SPAN = 0.3;
/* A floor that rises at this share of its readings, and still falls far, is promoting garbage. */
static const double PROMOTING_RISE_SHARE = 2.0 / 3;

/* Promoted garbage and fragmentation lift a floor by a few percent. */
static const double LEAK_GROWTH_SHARE = 0.05;
/* Standard errors of the slope. Several fits are tried, so a leak needs more than the usual two,
 * and more again where another shape fits about as well. */
static const double CLEAR_WIN_ERRORS = 3;
static const double LEAK_ERRORS = 3.5;
static const double UNCLEAR_ERRORS = 2;
/* A lead of two standard errors settles which of two shapes fits. */
static const double CLEAR_LEAD = 4;
/* Where the best shape still misses by this share of the floor, its lead rules out no leak. */
static const double NOISY_SHARE = 0.06;
/* A rival picks where it stops, which by itself gains it about this much. */
static const double RIVAL_HANDICAP = 1;
/* Garbage that builds up to its usual level can lift a floor by a third, and look much like a
 * steady rise. So where a warm-up fits about as well, a leak must add this share in half of the
 * run. */
static const double LARGE_GROWTH_SHARE = 0.2;

/* Growth that no collection has tested may be garbage, but few collectors let a heap double, once
 * it is past the size at which they first run. */
static const double UNCOLLECTED_GROWTH_FACTOR = 2;
static const double FIRST_COLLECTION_BYTES = 4e6;

/* The rows in which the heap shows its floor. */
typedef struct {
    const causes *study;
    size_t *rows;
    size_t count;
} readings;

static double bytes_of(const readings *floor, size_t index) {
    return floor->study->heap.bytes[floor->rows[index]];
}

static readings take_readings(const causes *study) {
    readings floor = {.study = study};
    const double *bytes = study->heap.bytes;
    const collections *found = &study->collections;
    size_t rows = study->load.set->count;
    bool collected = study->heap.shape >= HEAP_SAWTOOTH ||
                     (study->heap.shape == HEAP_GROWING && found->count > 0);
    for (size_t i = 0; i < (collected ? found->count : rows); i++) {
        size_t row = collected ? found->items[i].row : i;
        size_t end = !collected ? row + 1 : i + 1 < found->count ? found->items[i + 1].row : rows;
        size_t lowest = row;
        for (; row < end; row++) {
            lowest = !is_known(bytes[lowest]) || bytes[row] < bytes[lowest] ? row : lowest;
        }
        if (is_known(bytes[lowest])) {
            APPEND(floor.rows, floor.count, lowest);
        }
    }
    return floor;
}

/* The mean is weighted by bytes, so that many small falls count for little. */
static double typical_fall_bytes(const readings *floor) {
    double sum = 0;
    double squares = 0;
    for (size_t i = 1; i < floor->count; i++) {
        double fall = fmax(0, bytes_of(floor, i - 1) - bytes_of(floor, i));
        sum += fall;
        squares += fall * fall;
    }
    return sum > 0 ? squares / sum : 0;
}

/* G1 frees its old objects over several collections, so a fall counts where it ends. */
static readings after_major_collections(const readings *floor) {
    readings majors = {.study = floor->study};
    double least_fall = MAJOR_FALL_SHARE * typical_fall_bytes(floor);
    for (size_t i = 1; floor->study->heap.shape >= HEAP_SAWTOOTH && i < floor->count; i++) {
        if (bytes_of(floor, i - 1) - bytes_of(floor, i) > least_fall) {
            while (i + 1 < floor->count && bytes_of(floor, i + 1) < bytes_of(floor, i)) {
                i++;
            }
            APPEND(majors.rows, majors.count, floor->rows[i]);
        }
    }
    return majors;
}

/* Without allocation counts, a sawtooth's rises stand in for them. */
static double allocated_in(const causes *study, size_t row) {
    if (study->load.allocs || study->heap.shape != HEAP_SAWTOOTH || row == 0) {
        return amount_at(study->load.allocs, row);
    }
    return fmax(0, study->heap.bytes[row] - study->heap.bytes[row - 1]);
}

static void add_point(const causes *study, size_t row, size_t last_row, floor_points *points) {
    assert(points->count < FIT_MOST_POINTS && row <= last_row);
    floor_point *point = &points->items[points->count++];
    *point = (floor_point){.at = (double)row / (double)last_row, .bytes = study->heap.bytes[row]};
    double sum = 0;
    for (size_t i = 0, back = 0; i < LIFETIME_COUNT; i++) {
        for (; back < LIFETIME_FRAMES[i] && back <= row; back++) {
            sum += allocated_in(study, row - back);
        }
        point->recent[i] = sum;
    }
}

/* Adds the lowest reading of each slice of the run, from the share `from` of it onwards. */
static void add_lowest(const readings *taken, double from, size_t last_row, floor_points *points) {
    for (size_t next = 0; next < taken->count;) {
        size_t slice = taken->rows[next] * SLICES / (last_row + 1);
        size_t lowest = next;
        for (; next < taken->count && taken->rows[next] * SLICES / (last_row + 1) == slice;
             next++) {
            lowest = bytes_of(taken, next) < bytes_of(taken, lowest) ? next : lowest;
        }
        if ((double)taken->rows[lowest] >= from * (double)last_row) {
            add_point(taken->study, taken->rows[lowest], last_row, points);
        }
    }
}

/* False if they are too few to speak for the run. The heap at the start counts as one of them, as
 * nothing has been promoted yet. */
static bool fit_major_collections(const readings *floor, floor_fit *fitted) {
    size_t last_row = floor->rows[floor->count - 1];
    floor_points points = {0};
    if (is_known(floor->study->heap.bytes[0])) {
        add_point(floor->study, 0, last_row, &points);
    }
    size_t first = points.count;
    readings majors = after_major_collections(floor);
    add_lowest(&majors, SETTLING_SHARE, last_row, &points);
    free(majors.rows);
    if (points.count < FIT_LEAST_POINTS) {
        return false;
    }
    double end = points.items[points.count - 1].at;
    *fitted = floor_fit_of(&points, false);
    return end >= MAJORS_LEAST_END && end - points.items[first].at >= MAJORS_LEAST_SPAN;
}

static bool promotes_garbage(const readings *floor, double heap_bytes) {
    double rises = 0;
    for (size_t i = 1; i < floor->count; i++) {
        rises += bytes_of(floor, i) > bytes_of(floor, i - 1);
    }
    return floor->study->heap.shape >= HEAP_SAWTOOTH &&
           rises > PROMOTING_RISE_SHARE * (double)floor->count &&
           typical_fall_bytes(floor) > MAJOR_FALL_SHARE * heap_bytes;
}

/* Growth counts over the second half of the run, where it is seldom warm-up. */
static bool grows_by(const floor_fit *fitted, double share, double errors) {
    double growth = fitted->slope_bytes / 2;
    return fitted->slope_errors > errors && growth > share * (fitted->end_bytes - growth);
}

static bool wins_clearly(const floor_fit *fitted) {
    return fitted->warm_up_lead > CLEAR_LEAD && fitted->stop_lead > 0 &&
           grows_by(fitted, LARGE_GROWTH_SHARE, CLEAR_WIN_ERRORS);
}

static bool is_not_beaten(const floor_fit *fitted) {
    double share = fitted->warm_up_lead > CLEAR_LEAD ? LEAK_GROWTH_SHARE : LARGE_GROWTH_SHARE;
    return fitted->stop_lead > -CLEAR_LEAD &&
           fitted->warm_up_lead + fmin(0, fitted->stop_lead) > -RIVAL_HANDICAP &&
           grows_by(fitted, share, LEAK_ERRORS);
}

/* FLOOR_LEVEL stands for any floor that does not keep rising. Sets `fitted` to the fit that
 * decided, if there were points enough for one. */
static floor_trend judge_trend(const readings *floor, floor_fit *fitted) {
    size_t last_row = floor->rows[floor->count - 1];
    floor_points all = {0};
    floor_points later = {0};
    add_lowest(floor, SETTLING_SHARE, last_row, &all);
    add_lowest(floor, 1.0 / QUARTERS, last_row, &later);
    if (all.count < FIT_LEAST_POINTS) {
        return FLOOR_UNCLEAR;
    }
    floor_fit whole = floor_fit_of(&all, false);
    floor_fit majors;
    bool has_majors = fit_major_collections(floor, &majors);
    bool by_majors = has_majors && (wins_clearly(&majors) != wins_clearly(&whole)
                                        ? wins_clearly(&majors)
                                        : majors.doubt_bytes < whole.doubt_bytes);
    *fitted = by_majors ? majors : whole;
    bool leaks = wins_clearly(fitted) || is_not_beaten(fitted);
    bool beaten = fmin(fitted->stop_lead, fitted->warm_up_lead) < -CLEAR_LEAD &&
                  fitted->doubt_bytes < NOISY_SHARE * fitted->end_bytes;
    bool unclear = fitted->slope_errors > UNCLEAR_ERRORS && !beaten;

    if (later.count >= SECOND_TRY_LEAST_POINTS) {
        floor_fit second = floor_fit_of(&later, true);
        bool leads = second.strict_lead > CLEAR_LEAD;
        if (leads && grows_by(&second, LEAK_GROWTH_SHARE, LEAK_ERRORS)) {
            *fitted = second;
            return FLOOR_LEAKING;
        }
        unclear |= leads && second.slope_errors > UNCLEAR_ERRORS;
    }
    unclear |= !has_majors && promotes_garbage(floor, all.items[0].bytes);
    return leaks ? FLOOR_LEAKING : unclear ? FLOOR_UNCLEAR : FLOOR_LEVEL;
}

/* The row of the lowest reading in each quarter. They are equal in frames, except that each has at
 * least one reading. */
static void find_lows(const readings *floor, size_t lows[QUARTERS]) {
    assert(floor->count >= QUARTERS);
    size_t span = floor->rows[floor->count - 1] + 1 - floor->rows[0];
    for (size_t quarter = 0, next = 0; quarter < QUARTERS; quarter++) {
        size_t end_row = floor->rows[0] + span * (quarter + 1) / QUARTERS;
        size_t end = floor->count - (QUARTERS - 1 - quarter);
        size_t lowest = next++;
        for (; next < end && floor->rows[next] < end_row; next++) {
            lowest = bytes_of(floor, next) < bytes_of(floor, lowest) ? next : lowest;
        }
        lows[quarter] = floor->rows[lowest];
    }
}

static void judge_floor(const readings *floor, heap_floor *found) {
    const causes *study = floor->study;
    const frames *set = study->load.set;
    const double *bytes = study->heap.bytes;
    size_t lows[QUARTERS];
    find_lows(floor, lows);
    found->first_bytes = bytes[lows[0]];
    found->last_bytes = bytes[lows[3]];
    found->bytes_per_s = 1e6 * (bytes[lows[3]] - bytes[lows[1]]) /
                         (double)(set->start_us[lows[3]] - set->start_us[lows[1]]);

    floor_fit fitted = {0};
    found->trend = judge_trend(floor, &fitted);
    if (study->heap.shape == HEAP_GROWING && study->collections.count == 0) {
        bool doubled = found->last_bytes >
                       UNCOLLECTED_GROWTH_FACTOR * fmax(FIRST_COLLECTION_BYTES, found->first_bytes);
        bool leaks = found->trend == FLOOR_LEAKING && doubled && !study->collections.reported;
        found->trend = leaks ? FLOOR_LEAKING : FLOOR_UNKNOWN;
    }
    if (found->trend == FLOOR_LEVEL &&
        found->last_bytes - found->first_bytes >
            fmax(LEAK_GROWTH_SHARE * found->first_bytes, fitted.doubt_bytes)) {
        found->trend = FLOOR_WARMED_UP;
    }
    if (found->trend == FLOOR_LEAKING) {
        /* The lows may still hold garbage, so a leak's figures come from the fit. */
        int64_t fitted_us = set->start_us[floor->rows[floor->count - 1]] - set->start_us[0];
        found->bytes_per_s = 1e6 * fitted.slope_bytes / (double)fitted_us;
        found->last_bytes = fmin(fitted.end_bytes, bytes_of(floor, floor->count - 1));
        if (found->first_bytes >= found->last_bytes) {
            found->first_bytes = fmax(0, found->last_bytes - fitted.slope_bytes);
        }
        double room = found->limit_bytes - found->last_bytes;
        found->us_to_limit = room < 0 ? 0 : 1e6 * room / found->bytes_per_s;
    }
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
    readings floor = take_readings(study);
    if (floor.count >= FLOOR_LEAST_COLLECTIONS) {
        judge_floor(&floor, &found);
    }
    free(floor.rows);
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
