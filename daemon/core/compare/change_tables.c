#include "change_tables.h"

#include "alloc.h"
#include "change_wording.h"

#include <string.h>

/* Past this, a percentage is harder to read than the difference itself. */
static const double MOST_SHOWN_SHARE = 10;

static const struct {
    const char *key;
    const char *words;
} VERDICTS[] = {
    [VERDICT_UNKNOWN] = {"unknown", "too little data"},
    [VERDICT_SAME] = {"same", "no real change"},
    [VERDICT_BETTER] = {"better", "better"},
    [VERDICT_WORSE] = {"worse", "worse"},
};

/* A difference as text shows it. It may borrow `room`. */
static value shown_difference(const change *one, double difference, phrase *room) {
    /* An amount cannot fall by more than all of it, though the interval's method allows that. */
    if (one->base >= 0 && one->changed >= 0 && difference < -one->base) {
        difference = -one->base;
    }
    double reach = fmax(fabs(one->low), fabs(one->high));
    if (reach == 0 || reach < MOST_SHOWN_SHARE * fabs(one->base) || !is_known(difference)) {
        return value_number(difference == 0 ? 0 : change_share(one, difference), UNIT_CHANGE);
    }
    *room = phrase_of("%s%s", difference > 0 ? "+" : "",
                      value_phrase(value_number(difference, one->figure->unit)).text);
    return value_text(room->text);
}

/* Capitals mark what fails the gate. */
static const char *verdict_words(const change *one) {
    return one->verdict == VERDICT_WORSE && one->gates ? "WORSE" : VERDICTS[one->verdict].words;
}

/* FPS already says what the mean frame time would. */
static bool is_for_text(const change *one) {
    return one->gates || strcmp(one->figure->name, "mean_ms") != 0;
}

void change_table_of_pair(const pairing *pair, const char *title, report *out) {
    static const table_column KEYS[] = {
        {"name", NULL},       {"base", NULL},    {"new", NULL},     {"change", NULL},
        {"ci_low", NULL},     {"ci_high", NULL}, {"verdict", NULL}, {"relative_change", NULL},
        {"detectable", NULL}, {"gated", NULL},   {"label", NULL},
    };
    static const table_column LABELS[] = {{NULL, "metric"}, {NULL, "base"},     {NULL, "new"},
                                          {NULL, "change"}, {NULL, "at least"}, {NULL, "at most"},
                                          {NULL, "verdict"}};
    table *data = report_table(out, "metrics", NULL, KEYS, COUNT_OF(KEYS));
    table *text = report_table(out, NULL, title, LABELS, COUNT_OF(LABELS));
    for (size_t at = 0; at < pair->change_count; at++) {
        const change *one = &pair->changes[at];
        unit in = one->figure->unit;
        double difference = one->changed - one->base;
        value base = value_number(one->base, in), changed = value_number(one->changed, in);
        table_add_row(data,
                      (value[]){value_text(one->figure->name), base, changed,
                                value_number(difference, in), value_number(one->low, in),
                                value_number(one->high, in), value_text(VERDICTS[one->verdict].key),
                                value_number(change_share(one, difference), UNIT_CHANGE),
                                value_number(one->detectable, UNIT_SHARE), value_flag(one->gates),
                                value_text(one->figure->label.text)});
        phrase room[3];
        if (is_for_text(one)) {
            table_add_row(text, (value[]){value_text(one->figure->label.text), base, changed,
                                          shown_difference(one, difference, &room[0]),
                                          shown_difference(one, one->low, &room[1]),
                                          shown_difference(one, one->high, &room[2]),
                                          value_text(verdict_words(one))});
        }
    }
}

static phrase say_outcome(const change *one) {
    phrase room;
    if (!one || !is_known(one->changed - one->base)) {
        return (phrase){""};
    }
    return phrase_of("%s %s",
                     value_phrase(shown_difference(one, one->changed - one->base, &room)).text,
                     one->verdict == VERDICT_UNKNOWN ? "unclear"
                     : one->verdict == VERDICT_SAME  ? "same"
                                                     : verdict_words(one));
}

static void add_side_row(table *rows, const pairing *pairs, size_t count, const change *first) {
    value *cells = alloc_zeroed(rows->column_count, sizeof *cells);
    phrase *outcomes = alloc_zeroed(count, sizeof *outcomes);
    cells[0] = value_text(first->figure->label.text);
    cells[1] = value_number(first->base, first->figure->unit);
    for (size_t i = 0; i < count; i++) {
        const change *one = pairing_find(&pairs[i], first->figure->name);
        outcomes[i] = say_outcome(one);
        cells[2 + 2 * i] = value_number(one ? one->changed : UNKNOWN, first->figure->unit);
        cells[3 + 2 * i] = value_text(outcomes[i].text);
    }
    table_add_row(rows, cells);
    free(outcomes);
    free(cells);
}

void change_table_of_sides(const pairing *pairs, size_t count, report *out) {
    table_column *columns = alloc_zeroed(2 + 2 * count, sizeof *columns);
    phrase *labels = alloc_zeroed(count, sizeof *labels);
    columns[0].label = "metric";
    columns[1].label = "base";
    for (size_t i = 0; i < count; i++) {
        labels[i] = phrase_of("new %zu", i + 1);
        columns[2 + 2 * i].label = labels[i].text;
        columns[3 + 2 * i].label = "change";
    }
    table *rows = report_table(out, NULL, "", columns, 2 + 2 * count);
    for (size_t pair_at = 0; pair_at < count; pair_at++) {
        const pairing *pair = &pairs[pair_at];
        for (size_t at = 0; at < pair->change_count; at++) {
            const change *one = &pair->changes[at];
            const pairing *first = pairs;
            while (!pairing_find(first, one->figure->name)) {
                first++;
            }
            if (first == pair && is_for_text(one)) {
                add_side_row(rows, pairs, count, one);
            }
        }
    }
    free(labels);
    free(columns);
}

table *change_table_of_cells(const char *by, report *out) {
    const table_column columns[] = {{NULL, by},    {NULL, "runs"},    {NULL, "FPS"},
                                    {NULL, "P99"}, {NULL, "detects"}, {NULL, "verdict"}};
    return report_table(out, NULL, "", columns, COUNT_OF(columns));
}

static value share_moved(const pairing *pair, const char *name) {
    const change *one = pairing_find(pair, name);
    return value_number(one ? change_share(one, one->changed - one->base) : UNKNOWN, UNIT_CHANGE);
}

void change_table_add_cell(table *rows, const char *name, const pairing *pair,
                           const char *problem) {
    bool moved = pair->verdict == VERDICT_WORSE || pair->verdict == VERDICT_BETTER;
    const change *lead = moved ? change_leading(pair, pair->verdict) : NULL;
    phrase room;
    phrase outcome =
        problem ? phrase_of("%s", problem)
        : lead  ? phrase_of(
                      "%s: %s %s", verdict_words(lead), lead->figure->label.text,
                      value_phrase(shown_difference(lead, lead->changed - lead->base, &room)).text)
               : phrase_of("%s", VERDICTS[pair->verdict].words);
    phrase runs = phrase_of("%zu vs %zu", pair->base->run_count, pair->changed->run_count);
    table_add_row(rows,
                  (value[]){value_text(name), value_text(runs.text), share_moved(pair, "fps"),
                            share_moved(pair, "p99_ms"), value_number(pair->detectable, UNIT_SHARE),
                            value_text(outcome.text)});
}
