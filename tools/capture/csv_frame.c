/* Turns one row of a table into a frame. */
#include "csv_reader.h"

#include "own_csv.h"

#include <assert.h>
#include <inttypes.h>

/* The most that a double holds exactly. */
static const int64_t MAX_WHOLE = (INT64_C(1) << 53) - 1;
static const int64_t TOO_LARGE = INT64_C(1) << 60;
static const int64_t NO_AMOUNT = INT64_MIN;

enum {
    THOUSANDS_DIGITS = 3,
};

static bool refuse_cell(const csv_reader *reader, size_t index, const char *problem, fault *error) {
    return fail(error, FAULT_INPUT, "line %" PRId64 ": %s in column %s %s", reader->row.line,
                span_quote(csv_cell(&reader->row, index)).text,
                span_quote(csv_cell(&reader->header, index)).text, problem);
}

/* A file has one decimal mark, so the other must be grouping thousands, or a mistake. */
static bool accept_mark(csv_reader *reader, const decimal *number) {
    if (number->mark && !reader->decimal_mark) {
        reader->decimal_mark = number->mark;
        reader->decimal_mark_line = reader->row.line;
    }
    reader->comma_is_decimal |= number->mark == ',' && number->places != THOUSANDS_DIGITS;
    return !number->mark || number->mark == reader->decimal_mark;
}

static bool refuse_mark(const csv_reader *reader, size_t index, fault *error) {
    char problem[160];
    snprintf(problem, sizeof problem,
             "is ambiguous, since line %" PRId64 " has a decimal %s. Use one decimal mark, and no "
             "thousands separators.",
             reader->decimal_mark_line, reader->decimal_mark == ',' ? "comma" : "point");
    return refuse_cell(reader, index, problem, error);
}

/* A cell in the model's unit, or NO_AMOUNT if it is unknown. */
static bool read_whole(csv_reader *reader, size_t index, int power, int64_t *amount, fault *error) {
    decimal number;
    *amount = NO_AMOUNT;
    cell_kind kind = decimal_parse(csv_cell(&reader->row, index), &number);
    if (kind != CELL_NUMBER) {
        return kind == CELL_UNKNOWN ||
               refuse_cell(reader, index,
                           "is not a number. Write digits alone, with no unit or thousands "
                           "separator, or leave the cell empty.",
                           error);
    }
    if (!accept_mark(reader, &number)) {
        return refuse_mark(reader, index, error);
    }
    bool may_be_grouped = number.mark == ',' || (number.mark && reader->row.separator == ';');
    if (power == 0 && may_be_grouped && number.places == THOUSANDS_DIGITS) {
        return refuse_cell(reader, index,
                           "may have a decimal mark or a thousands separator. Write it as a whole "
                           "number.",
                           error);
    }
    if (!decimal_round(&number, power, amount) || *amount > MAX_WHOLE || *amount < -MAX_WHOLE) {
        *amount = number.negative ? -TOO_LARGE : TOO_LARGE;
    }
    return true;
}

/* Clocks are rounded before they are subtracted, so that no error builds up. */
static bool read_amount(csv_reader *reader, const bound_column *column, int64_t *amount,
                        fault *error) {
    if (!read_whole(reader, column->index, column->rule.unit, amount, error)) {
        return false;
    }
    if (column->other_index == NO_COLUMN || *amount == NO_AMOUNT) {
        return true;
    }
    int64_t other_us = reader->has_clock ? reader->last_clock_us : NO_AMOUNT;
    if (column->other_index == column->index) {
        reader->last_clock_us = *amount;
        reader->has_clock = true;
    } else if (!read_whole(reader, column->other_index, column->rule.unit, &other_us, error)) {
        return false;
    }
    if (other_us == NO_AMOUNT) {
        *amount = NO_AMOUNT;
    } else if (*amount != TOO_LARGE) {
        *amount += column->rule.plus ? other_us : -other_us;
    }
    return true;
}

/* What is wrong with an amount, or null. */
static const char *range_problem(const bound_column *column, int64_t amount) {
    const column_rule *rule = &column->rule;
    bool is_duration = rule->use == USE_FRAME_TIME ||
                       (rule->use == USE_SERIES && series_type_is_duration(rule->type));
    if (amount == NO_AMOUNT) {
        return NULL;
    }
    if (amount <= 0 && column->other_index == column->index) {
        return "is not after the row before, though this format's column is a running clock. If "
               "it holds each frame's time, call it frame_ms.";
    }
    if (amount < 0) {
        return "gives less than zero. Correct it, or leave the cell empty.";
    }
    if (amount > (is_duration ? MAX_DURATION_US : MAX_WHOLE)) {
        return "is too large. Check the column's unit.";
    }
    return NULL;
}

static double read_counter(csv_reader *reader, bound_column *column) {
    decimal number;
    cell_kind kind = decimal_parse(csv_cell(&reader->row, column->index), &number);
    double amount = kind == CELL_NUMBER ? decimal_value(&number) : UNKNOWN;
    if (isfinite(amount) && accept_mark(reader, &number)) {
        return amount;
    }
    if (kind != CELL_UNKNOWN && !column->text_line) {
        column->text_line = reader->row.line;
    }
    return UNKNOWN;
}

static bool read_series(csv_reader *reader, bound_column *column, double *stored, fault *error) {
    if (column->rule.type == SERIES_COUNTER) {
        *stored = read_counter(reader, column);
    } else {
        int64_t amount;
        if (!read_amount(reader, column, &amount, error)) {
            return false;
        }
        /* Other tools write an impossible time where they have none. */
        const char *problem = range_problem(column, amount);
        if (problem && reader->format->is_own) {
            return refuse_cell(reader, column->index, problem, error);
        }
        *stored = problem || amount == NO_AMOUNT ? UNKNOWN : (double)amount;
    }
    if (!column->has_number && is_known(*stored)) {
        column->has_number = true;
        if (column->index >= reader->least_cells) {
            reader->least_cells = column->index + 1;
        }
    }
    return true;
}

static bool has_rows(const csv_reader *reader) {
    return reader->frames->count || reader->frames->events[EVENT_GAP].count;
}

static bool read_number(csv_reader *reader, const bound_column *column, fault *error) {
    int64_t number;
    if (!read_amount(reader, column, &number, error)) {
        return false;
    }
    if (number == NO_AMOUNT || reader->numbers_fell_line) {
        return true;
    }
    if (number < reader->next_number || number > MAX_WHOLE / 2) {
        reader->numbers_fell_line = reader->row.line;
        return true;
    }
    if (number > reader->next_number && has_rows(reader)) {
        frames_add_gap(reader->frames, (frame_range){reader->next_number, number});
    }
    reader->next_number = number;
    return true;
}

static bool read_start(csv_reader *reader, const bound_column *column, fault *error) {
    int64_t clock_us;
    if (!read_amount(reader, column, &clock_us, error)) {
        return false;
    }
    if (clock_us == NO_AMOUNT || reader->starts_fell_line) {
        return true;
    }
    const frames *set = reader->frames;
    if (!set->count && (clock_us < 0 || !reader->format->is_own)) {
        reader->origin_us = clock_us;
    }
    if (set->count && clock_us - reader->origin_us < set->start_us[set->count - 1]) {
        reader->starts_fell_line = reader->row.line;
    } else {
        reader->next_start_us = clock_us - reader->origin_us;
    }
    return true;
}

/* Settles the frame's number and start. */
static bool place_frame(csv_reader *reader, fault *error) {
    for (size_t i = 1; reader->places_frames && i < reader->column_count; i++) {
        const bound_column *column = &reader->columns[i];
        if ((column->rule.use == USE_FRAME_NUMBER && !read_number(reader, column, error)) ||
            (column->rule.use == USE_START && !read_start(reader, column, error))) {
            return false;
        }
    }
    if (reader->next_start_us > MAX_WHOLE) {
        return fail(error, FAULT_INPUT,
                    "line %" PRId64 ": the frames add up to centuries. Check the column's unit.",
                    reader->row.line);
    }
    return true;
}

static void read_text(csv_reader *reader, const bound_column *column, int64_t number) {
    column_use use = column->rule.use;
    if (use == USE_SECTION) {
        own_csv_add_section(reader->frames, number, csv_cell(&reader->row, column->index));
    } else if (use == USE_MARKER) {
        own_csv_add_markers(reader->frames, number, csv_cell(&reader->row, column->index));
    } else if (reader->frames->count == 1 && (use == USE_TAG || use == USE_APP)) {
        span cell = csv_cell(&reader->row, column->index);
        if (cell.length) {
            capture_set_tag(reader->info, use == USE_APP ? "app" : column->rule.name, cell);
        }
    }
}

static bool add_timed_frame(csv_reader *reader, int64_t frame_us, fault *error) {
    frames *set = reader->frames;
    size_t row = frames_add_rows(set, 1);
    assert(row == 0 || reader->next_number > set->number[row - 1]);
    assert(row == 0 || reader->next_start_us >= set->start_us[row - 1]);
    set->number[row] = reader->next_number++;
    set->start_us[row] = reader->next_start_us;
    set->frame_us[row] = (double)frame_us;
    reader->next_start_us += frame_us;
    csv_clock_read(reader);
    for (size_t i = 1; i < reader->column_count; i++) {
        bound_column *column = &reader->columns[i];
        if (!column->series) {
            read_text(reader, column, set->number[row]);
        } else if (!read_series(reader, column, &column->series->values[row], error)) {
            return false;
        }
    }
    return true;
}

bool csv_add_frame(csv_reader *reader, fault *error) {
    const bound_column *time = &reader->columns[0];
    bool starts_clock = time->other_index == time->index && !reader->has_clock;
    int64_t frame_us;
    if (!read_amount(reader, time, &frame_us, error)) {
        return false;
    }
    const char *problem = range_problem(time, frame_us);
    if (problem) {
        return refuse_cell(reader, time->index, problem, error);
    }
    if (frame_us != NO_AMOUNT) {
        return place_frame(reader, error) &&
               add_timed_frame(reader, frame_us + reader->carried_us, error);
    }
    if (!starts_clock) {
        occurrences_add(&reader->untimed, reader->row.line);
    }
    if (reader->format->is_own) {
        if (!place_frame(reader, error)) {
            return false;
        }
        frames_add_gap(reader->frames, (frame_range){reader->next_number, reader->next_number + 1});
        reader->next_number++;
    }
    return true;
}

double csv_number(const csv_reader *reader, size_t index) {
    return cell_number(csv_cell(&reader->row, index));
}
