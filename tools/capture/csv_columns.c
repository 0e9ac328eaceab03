/* Decides what each column of a table's header is used for. */
#include "csv_reader.h"

#include "alloc.h"
#include "text_list.h"

#include <inttypes.h>

enum {
    MAX_USED_COLUMNS = 1024, /* each takes memory for every row */
};

static bool fills_the_same(const column_rule *one, const column_rule *other) {
    return one->use == other->use && one->type == other->type &&
           strcmp(one->name ? one->name : "", other->name ? other->name : "") == 0;
}

static const bound_column *find_rival(const csv_reader *reader, const column_rule *rule) {
    for (size_t i = 0; i < reader->column_count; i++) {
        if (fills_the_same(&reader->columns[i].rule, rule)) {
            return &reader->columns[i];
        }
    }
    return NULL;
}

static bool refuse_twins(const csv_reader *reader, size_t one, size_t other, fault *error) {
    return fail(error, FAULT_INPUT,
                "line %" PRId64 ": columns %zu and %zu are both %s. Rename or remove one.",
                reader->header.line, one + 1, other + 1,
                span_quote(csv_cell(&reader->header, one)).text);
}

static bool bind(csv_reader *reader, const column_rule *rule, size_t index, fault *error) {
    if (reader->column_count == MAX_USED_COLUMNS) {
        return fail(error, FAULT_LIMIT, "it has more than %d columns. Remove some.",
                    MAX_USED_COLUMNS);
    }
    bound_column column = {.rule = *rule, .index = index, .other_index = NO_COLUMN};
    if (rule->since || rule->plus) {
        column.other_index =
            csv_row_find(&reader->header, rule->since ? rule->since : rule->plus, 0);
        if (column.other_index == NO_COLUMN) {
            return true;
        }
    }
    column.rule.header = span_import(csv_cell(&reader->header, index));
    column.rule.name = span_import(span_of(rule->name ? rule->name : ""));
    reader->places_frames |= rule->use == USE_FRAME_NUMBER || rule->use == USE_START;
    APPEND(reader->columns, reader->column_count, column);
    return true;
}

/* Does nothing if the column is absent, or an earlier rule serves. */
static bool bind_rule(csv_reader *reader, const column_rule *rule, fault *error) {
    size_t index = csv_row_find(&reader->header, rule->header, 0);
    if (index == NO_COLUMN || find_rival(reader, rule)) {
        return true;
    }
    size_t twin = csv_row_find(&reader->header, rule->header, index + 1);
    bool matters = reader->format->is_own || rule->use == USE_FRAME_TIME;
    return twin != NO_COLUMN && matters ? refuse_twins(reader, index, twin, error)
                                        : bind(reader, rule, index, error);
}

static const column_rule *rule_for(const capture_format *format, span header) {
    for (const column_rule *rule = format->rules; rule->header; rule++) {
        if (span_names(header, rule->header)) {
            return rule;
        }
    }
    return NULL;
}

static int unit_in_name(span header) {
    static const struct {
        const char *suffix;
        int unit;
    } SUFFIXES[] = {
        {"_ns", IN_NS},     {"(ns)", IN_NS},     {"nanoseconds", IN_NS},  {"_us", IN_US},
        {"(us)", IN_US},    {"(µs)", IN_US},     {"microseconds", IN_US}, {"milliseconds", IN_MS},
        {"_s", IN_SECONDS}, {"(s)", IN_SECONDS}, {"seconds", IN_SECONDS},
    };
    for (size_t i = 0; i < COUNT_OF(SUFFIXES); i++) {
        if (span_ends_with(header, SUFFIXES[i].suffix)) {
            return SUFFIXES[i].unit;
        }
    }
    return IN_MS;
}

static bool refuse_absent(const csv_reader *reader, const char *wanted, fault *error) {
    suggestion nearest = {.typed = wanted};
    text_list names = {0};
    for (size_t i = 0; i < reader->header.count; i++) {
        APPEND(names.items, names.count, span_import(csv_cell(&reader->header, i)));
        suggestion_offer(&nearest, names.items[i]);
    }
    fail(error, FAULT_INPUT, "line %" PRId64 ": this %s header has no column %s.%s",
         reader->header.line, reader->format_name, quote(wanted).text,
         nearest.best ? suggestion_phrase(&nearest, "").text
                      : " Name the column of frame times with --column.");
    text_list_free(&names);
    return false;
}

static bool bind_frame_time(csv_reader *reader, fault *error) {
    const char *chosen = reader->options->column;
    if (chosen) {
        const column_rule *known = rule_for(reader->format, span_of(chosen));
        column_rule rule = {chosen, USE_FRAME_TIME, .unit = unit_in_name(span_of(chosen))};
        if (known && (known->use == USE_FRAME_TIME ||
                      (known->use == USE_SERIES && series_type_is_duration(known->type)))) {
            rule.unit = known->unit;
            rule.since = known->use == USE_FRAME_TIME ? known->since : NULL;
        }
        return bind_rule(reader, &rule, error) &&
               (reader->column_count || refuse_absent(reader, chosen, error));
    }
    const column_rule *rules = reader->format->rules;
    for (const column_rule *rule = rules; rule->header && rule->use == USE_FRAME_TIME; rule++) {
        if (!bind_rule(reader, rule, error)) {
            return false;
        }
    }
    return reader->column_count || refuse_absent(reader, rules->header, error);
}

/* A column that --column chose is the whole frame only if the file has no other that is. */
static bool times_whole_frames(const csv_reader *reader) {
    const bound_column *time = &reader->columns[0];
    bool has_other = false;
    for (const column_rule *rule = reader->format->rules; rule->header; rule++) {
        size_t index = csv_row_find(&reader->header, rule->header, 0);
        if (rule->use == USE_FRAME_TIME && index != NO_COLUMN) {
            if (index == time->index && !rule->plus == !time->rule.plus) {
                return true;
            }
            has_other = true;
        }
    }
    return !has_other;
}

static bool bind_unlisted(csv_reader *reader, fault *error) {
    buffer name = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < reader->header.count; i++) {
        span cell = csv_cell(&reader->header, i);
        column_rule rule;
        if (i != reader->columns[0].index && !rule_for(reader->format, cell) &&
            reader->format->classify(&reader->header, cell, &rule, &name)) {
            const bound_column *rival = find_rival(reader, &rule);
            ok = rival ? refuse_twins(reader, rival->index, i, error)
                       : bind(reader, &rule, i, error);
        }
    }
    buffer_free(&name);
    return ok;
}

static void attach_series(csv_reader *reader) {
    /* Twice, since adding a series moves the others. */
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < reader->column_count; i++) {
            bound_column *column = &reader->columns[i];
            if (column->rule.use == USE_SERIES) {
                column->series =
                    frames_ensure_series(reader->frames, column->rule.type, column->rule.name);
            }
            if (column->rule.is_background) {
                source_info_set_role(reader->info, SERIES_TRACK, column->rule.name,
                                     ROLE_BACKGROUND);
            }
        }
    }
}

bool csv_bind_columns(csv_reader *reader, fault *error) {
    if (!bind_frame_time(reader, error)) {
        return false;
    }
    for (const column_rule *rule = reader->format->rules; rule->header; rule++) {
        if (!bind_rule(reader, rule, error)) {
            return false;
        }
    }
    if (reader->format->classify && !bind_unlisted(reader, error)) {
        return false;
    }
    attach_series(reader);
    reader->times_whole_frames = !reader->format->has_render_times && times_whole_frames(reader);
    reader->least_cells = reader->columns[0].index + 1;
    return true;
}
