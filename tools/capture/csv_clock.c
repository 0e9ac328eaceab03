/* Tells a log of samples from a log of frames, by the table's own clock.
 *
 * Consecutive frames add up to the time that passed. A monitor that writes one row a second has a
 * clock that steps by 1,000 ms and frame times of 16, and has missed 59 frames in 60.
 *
 * 1. Find a clock: the format's own, a column named like one, or one that holds a time of day.
 * 2. Cut the first rows into stretches, each ending where the clock moves. A clock in whole seconds
 *    then has 60 frames to a stretch, which add up as they should.
 * 3. The rows are samples if most stretches disagree with their frames, and so does their total. A
 *    pause or a gap spoils only one stretch, and a coarse clock leaves the total right.
 *
 * Where the clock's unit is not certain, any unit that makes it agree is believed. So one sample in
 * every 1,000 frames can pass for frames. */
#include "csv_reader.h"

#include "alloc.h"
#include "value.h"

#include <ctype.h>

enum {
    SEARCHED_COLUMNS = 256, /* a clock is among the first */
    CHECKED_FRAMES =
        4096, /* a tool samples all of a log or none, and more would slow the reading */
};

/* Clocks are read roughly, and a frame's time may leave out the logging itself. */
static const double MOST_RATIO = 1.25;
/* A column that falls more often than this, for each time that it rises, is no clock. */
static const double MOST_FALLS = 0.1;
/* Frames this many times as long as the clock says are in another unit, and not repeated. */
static const double MOST_REPEATS = 50;

static const struct {
    const char *suffix;
    double tick_us;
} UNITS[] = {
    {"", 0},    {"ns", 1e-3},          {"us", 1},    {"microseconds", 1}, {"ms", 1e3},
    {"s", 1e6}, {"milliseconds", 1e3}, {"sec", 1e6}, {"secs", 1e6},       {"seconds", 1e6},
};

static const char *const NAMES[] = {
    "time",
    "time in",
    "timestamp",
    "t",
    "ts",
    "elapsed",
    "elapsed time",
    "time elapsed",
    "clock",
    "wall time",
    "uptime",
    "unix time",
    "real time",
    "date time",
    "epoch",
    "CPUStartTime",
    "CPUStartTimeIn",
    "",
};

/* Whether a header names a clock, and its unit if it gives one. */
static bool names_clock(span header, double *tick_us) {
    for (size_t name = 0; name < COUNT_OF(NAMES); name++) {
        for (size_t in = 0; in < COUNT_OF(UNITS); in++) {
            /* With no name, "seconds" is a clock, and "ms" a duration. */
            if ((NAMES[name][0] || UNITS[in].tick_us == 1e6) &&
                span_names(header, phrase_of("%s%s", NAMES[name], UNITS[in].suffix).text)) {
                *tick_us = UNITS[in].tick_us;
                return true;
            }
        }
    }
    return false;
}

static bool is_digit_at(span text, size_t at) {
    return at < text.length && isdigit((unsigned char)text.bytes[at]);
}

/* The first H:MM:SS or M:SS in a cell, with its fraction, in seconds. `fields` is 3, 2, or 0 for
 * none. Dates are spelled in too many ways to read, so midnight is one step backwards. */
static double time_of_day_s(span cell, int *fields) {
    double seconds = 0;
    size_t at = 0;
    for (*fields = 0; at < cell.length && *fields < 3; at++) {
        if (cell.bytes[at] == ':' && at > 0 && is_digit_at(cell, at - 1) &&
            is_digit_at(cell, at + 1) && is_digit_at(cell, at + 2) && !is_digit_at(cell, at + 3)) {
            if (*fields == 0) {
                *fields = 1;
                seconds =
                    cell.bytes[at - 1] - '0' +
                    (at > 1 && is_digit_at(cell, at - 2) ? 10 * (cell.bytes[at - 2] - '0') : 0);
            }
            seconds = 60 * seconds + 10 * (cell.bytes[at + 1] - '0') + cell.bytes[at + 2] - '0';
            ++*fields;
            at += 2;
        } else if (*fields > 0) {
            break;
        }
    }
    bool has_fraction = at < cell.length && cell.bytes[at] && strchr(".,:", cell.bytes[at]);
    for (int place = 1; has_fraction && is_digit_at(cell, ++at); place++) {
        seconds += (cell.bytes[at] - '0') * pow(10, -place);
    }
    return *fields > 0 ? seconds : UNKNOWN;
}

static bool find_clock(const csv_reader *reader, csv_clock *clock) {
    for (size_t i = 1; i < reader->column_count; i++) {
        const bound_column *column = &reader->columns[i];
        if (column->rule.use == USE_START) {
            *clock = (csv_clock){column->index, pow(10, column->rule.unit), .is_unit_sure = true};
            return true;
        }
    }
    /* Named columns first, since another may hold only the time at which the run began. */
    for (int by_name = 1; by_name >= 0; by_name--) {
        for (size_t i = 0; i < reader->header.count && i < SEARCHED_COLUMNS; i++) {
            int fields;
            double tick_us = 0;
            time_of_day_s(csv_cell(&reader->row, i), &fields);
            bool is_number = is_known(csv_number(reader, i));
            if (i != reader->columns[0].index &&
                (by_name ? (fields > 0 || is_number) &&
                               names_clock(csv_cell(&reader->header, i), &tick_us)
                         : fields == 3)) {
                /* Two fields may be hours and minutes. */
                *clock = (csv_clock){i, is_number ? tick_us : 1e6, fields == 3,
                                     .is_time_of_day = !is_number};
                return true;
            }
        }
    }
    return false;
}

void csv_clock_read(csv_reader *reader) {
    csv_clock *clock = &reader->clock;
    size_t row = reader->frames->count - 1;
    if (row == 0 && reader->times_whole_frames && find_clock(reader, clock)) {
        clock->readings = alloc_zeroed(CHECKED_FRAMES, sizeof *clock->readings);
    }
    if (clock->readings && row < CHECKED_FRAMES) {
        clock->readings[clock->count++] =
            clock->is_time_of_day ? time_of_day_s(csv_cell(&reader->row, clock->index), &(int){0})
                                  : csv_number(reader, clock->index);
    }
}

typedef enum {
    CLOCK_AGREES,
    CLOCK_IS_LONGER,
    CLOCK_IS_SHORTER,
} agreement;

/* A row's clock is read as its frame starts in some tools, and as it ends in others. */
typedef struct {
    double clock_us, from_starts_us, from_ends_us, rows;
} stretch;

static agreement agreement_of(stretch rows) {
    double clock_us = rows.clock_us;
    double least_us = fmin(rows.from_starts_us, rows.from_ends_us);
    double most_us = fmax(rows.from_starts_us, rows.from_ends_us);
    return clock_us > MOST_RATIO * most_us    ? CLOCK_IS_LONGER
           : clock_us < least_us / MOST_RATIO ? CLOCK_IS_SHORTER
                                              : CLOCK_AGREES;
}

static agreement compare_with_frames(const csv_reader *reader, double tick_us, stretch *total) {
    const csv_clock *clock = &reader->clock;
    double counts[CLOCK_IS_SHORTER + 1] = {0}, rises = 0, falls = 0, last = clock->readings[0];
    stretch open = *total = (stretch){0};
    for (size_t row = 1; row < clock->count; row++) {
        open.from_starts_us += reader->frames->frame_us[row - 1];
        open.from_ends_us += reader->frames->frame_us[row];
        open.rows++;
        open.clock_us = (clock->readings[row] - last) * tick_us;
        if (open.clock_us > 0) {
            rises++;
            counts[agreement_of(open)]++;
            *total = (stretch){total->clock_us + open.clock_us,
                               total->from_starts_us + open.from_starts_us,
                               total->from_ends_us + open.from_ends_us, total->rows + open.rows};
        }
        falls += open.clock_us < 0;
        if (is_known(clock->readings[row]) && open.clock_us != 0) {
            last = clock->readings[row];
            open = (stretch){0};
        }
    }
    agreement overall = agreement_of(*total);
    bool is_usual = counts[overall] > fmax(1, rises / 2) && falls <= 1 + MOST_FALLS * rises;
    return is_usual ? overall : CLOCK_AGREES;
}

bool csv_clock_note_samples(csv_reader *reader) {
    const csv_clock *clock = &reader->clock;
    if (!clock->readings) {
        return false;
    }
    /* PresentMon's headers have not always had the right unit. 0.1 is Windows's usual tick. */
    static const double TICKS_US[] = {1e6, 1e3, 1, 1e-3, 0.1};
    double tick_us = clock->tick_us;
    stretch total;
    size_t other_units = clock->is_unit_sure || clock->is_time_of_day ? 0
                         : tick_us > 0                                ? COUNT_OF(TICKS_US) - 1
                                                                      : COUNT_OF(TICKS_US);
    for (size_t i = 0; i < other_units; i++) {
        agreement found = compare_with_frames(reader, TICKS_US[i], &total);
        if (found == CLOCK_AGREES) {
            return false;
        }
        if (found == CLOCK_IS_LONGER && clock->tick_us == 0 && TICKS_US[i] != 0.1) {
            tick_us = TICKS_US[i]; /* the smallest that is long enough */
        }
    }
    agreement found = compare_with_frames(reader, tick_us, &total);
    bool repeats = found == CLOCK_IS_SHORTER && clock->is_unit_sure &&
                   total.from_ends_us < MOST_REPEATS * total.clock_us;
    if (found != CLOCK_IS_LONGER && !repeats) {
        return false;
    }
    const char *advice = reader->format->sampled_advice;
    source_info_add_note(
        reader->info,
        "The rows are samples, and not consecutive frames: the column %s advances about %s a row, "
        "and the frames take %s. %s %s",
        span_quote(csv_cell(&reader->header, clock->index)).text,
        value_phrase(value_ms(total.clock_us / total.rows)).text,
        value_phrase(value_ms(total.from_ends_us / total.rows)).text,
        repeats ? "So frames are counted more than once." : "So hitches are missing.",
        advice    ? advice
        : repeats ? "Record one row a frame. If that was done, these times overlap."
                  : "Record one row a frame. If that was done, these times leave out a wait.");
    return true;
}
