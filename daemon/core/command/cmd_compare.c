#include "alloc.h"
#include "change_tables.h"
#include "change_wording.h"
#include "compare_sides.h"
#include "quantity.h"

#include <string.h>

/* A run this many times as long, in frames and in time, has probably played something else. */
static const double UNLIKE_LENGTHS = 1.5;

/* Pair i is cell i with --by, and otherwise side i + 1 against the base. */
typedef struct {
    compare_sides all;
    const char *by;
    double threshold;
    pairing *pairs;
    size_t count;
    pairing overall;
} contest;

static const cell *cell_of(const contest *self, size_t pair) {
    return &self->all.cells[self->by ? pair : 0];
}

static const cell_side *new_side_of(const contest *self, size_t pair) {
    return &cell_of(self, pair)->sides[self->by ? 1 : pair + 1];
}

static const char *name_of(const contest *self, size_t pair) {
    return self->by ? cell_of(self, pair)->name : self->all.sides[pair + 1].name.bytes;
}

static bool read_threshold(const invocation *call, double *threshold, fault *error) {
    const char *text = invocation_flag(call, "threshold");
    *threshold = DEFAULT_THRESHOLD;
    if (!text) {
        return true;
    }
    size_t length = strlen(text);
    phrase digits = phrase_of("%.*s", (int)(length - (length && text[length - 1] == '%')), text);
    bool ok = parse_number(digits.text, threshold, error) && *threshold >= 0;
    *threshold /= 100;
    return ok || fail(error, FAULT_USAGE, "--threshold is a percentage, such as 5%%, not %s",
                      quote(text).text);
}

static void judge(contest *self) {
    self->count = self->by ? self->all.cell_count : self->all.side_count - 1;
    self->pairs = alloc_zeroed(self->count, sizeof *self->pairs);
    for (size_t i = 0; i < self->count; i++) {
        self->pairs[i].base = &cell_of(self, i)->sides[0].runs;
        self->pairs[i].changed = &new_side_of(self, i)->runs;
    }
    pairings_judge(self->pairs, self->count, self->threshold, self->by ? &self->overall : NULL);
}

static bool is_missing(const pairing *pair) {
    return pair->base->run_count == 0 || pair->changed->run_count == 0;
}

static const char *absent_gate(const contest *self, const pairing *pair) {
    for (size_t i = 0; i < self->all.gate.count; i++) {
        const change *found = pairing_find(pair, self->all.gate.names[i]);
        if (!found || !found->gates) {
            return self->all.gate.names[i];
        }
    }
    return NULL;
}

static const buffer *flaw_of(const contest *self, size_t pair) {
    const buffer *of_base = &cell_of(self, pair)->sides[0].flaw;
    return of_base->length > 0 ? of_base : &new_side_of(self, pair)->flaw;
}

/* Why a pair cannot be judged, in two words, with a sentence in `why`. Null if it can be. */
static const char *find_problem(const contest *self, size_t index, buffer *why) {
    const pairing *pair = &self->pairs[index];
    const buffer *flaw = flaw_of(self, index);
    const char *absent = absent_gate(self, pair);
    if (flaw->length > 0) {
        buffer_add_text(why, flaw->bytes);
        return "bad data";
    }
    if (is_missing(pair)) {
        buffer_printf(why, "the %s side has no such run. Record one%s.",
                      pair->base->run_count == 0 ? "base" : "new",
                      self->all.bar.allows_incomplete ? "" : ", or give --allow-incomplete");
        return "missing";
    }
    if (absent && pair->verdict != VERDICT_WORSE) {
        buffer_printf(why, "the gate %s is not in the frames of both sides.", quote(absent).text);
        return "no gate";
    }
    if (pair->verdict == VERDICT_UNKNOWN) {
        buffer_add_text(why, "the runs vary too much to rule out a large regression. Record more "
                             "or longer ones, or compare like with like using --by.");
        return "too little data";
    }
    return NULL;
}

static value regression_value(exit_status status) {
    return status == EXIT_INCONCLUSIVE ? value_unknown() : value_flag(status == EXIT_FAILED_CHECK);
}

static exit_status status_of(const contest *self, size_t index) {
    buffer why = {0};
    bool has_problem = find_problem(self, index, &why) != NULL;
    buffer_free(&why);
    return has_problem                                   ? EXIT_INCONCLUSIVE
           : self->pairs[index].verdict == VERDICT_WORSE ? EXIT_FAILED_CHECK
                                                         : EXIT_OK;
}

static void say_pair(const contest *self, size_t index, buffer *out) {
    if (!find_problem(self, index, out)) {
        change_say_what_moved(&self->pairs[index], self->threshold, out);
    }
}

static void show_sides(const contest *self, report *out) {
    static const table_column COLUMNS[] = {
        {"name", NULL}, {"runs", NULL}, {"frames", NULL}, {"duration_s", NULL}};
    table *rows = report_table(out, "sides", NULL, COLUMNS, COUNT_OF(COLUMNS));
    for (size_t i = 0; i < self->all.side_count; i++) {
        const side_total *side = &self->all.sides[i];
        value length = value_seconds(side->total_us);
        table_add_row(rows,
                      (value[]){value_text(side->name.bytes), value_count((int64_t)side->run_count),
                                value_count(side->frame_count), length});
        phrase label = i == 0                     ? phrase_of("Base")
                       : self->all.side_count > 2 ? phrase_of("New %zu", i)
                                                  : phrase_of("New");
        report_say(out, NULL, label.text, "%s: %s%s in %s", side->title.bytes,
                   side->run_count > 1 ? phrase_of("%zu runs, ", side->run_count).text : "",
                   counted(side->frame_count, "frame", "frames").text, value_phrase(length).text);
    }
    report_break(out);
}

static void list_pairs(const contest *self, report *out) {
    value_list *list = report_list(out, self->by ? "cells" : "comparisons", NULL);
    table *rows = self->by ? change_table_of_cells(self->by, out) : NULL;
    for (size_t i = 0; i < self->count; i++) {
        const pairing *pair = &self->pairs[i];
        buffer sentence = {0};
        report *item = report_child(out);
        if (rows) {
            change_table_add_cell(rows, cell_of(self, i)->label.bytes, pair,
                                  find_problem(self, i, &sentence));
            buffer_free(&sentence);
        }
        say_pair(self, i, &sentence);
        report_field(item, "name", NULL, value_text(name_of(self, i)));
        report_field(item, "base_runs", NULL, value_count((int64_t)pair->base->run_count));
        report_field(item, "new_runs", NULL, value_count((int64_t)pair->changed->run_count));
        report_field(item, "regression", NULL, regression_value(status_of(self, i)));
        report_field(item, "detectable", NULL, value_number(pair->detectable, UNIT_SHARE));
        report_field(item, "summary", NULL, value_text(sentence.bytes));
        change_table_of_pair(pair, NULL, item);
        list_add(list, value_report(item));
        buffer_free(&sentence);
    }
    report_break(out);
}

static bool differ_in_length(const run_group *a, const run_group *b) {
    double runs = (double)a->run_count / (double)b->run_count;
    return fabs(log((double)a->frame_count / (double)b->frame_count / runs)) >
               log(UNLIKE_LENGTHS) &&
           fabs(log(a->total_us / b->total_us / runs)) > log(UNLIKE_LENGTHS);
}

/* A time that only one side measures; null if there is none. */
static const figure *one_sided_time(const pairing *pair) {
    for (size_t at = 0; at < pair->change_count; at++) {
        const change *one = &pair->changes[at];
        topic about = one->figure->topic;
        if (!is_known(one->changed - one->base) &&
            (about == TOPIC_WORK || about == TOPIC_PHASE || about == TOPIC_TRACK)) {
            return one->figure;
        }
    }
    return NULL;
}

static void warn_of_unlike_sides(const contest *self, report *out) {
    bool device = false, budget = false, length = false;
    const figure *one_sided = NULL;
    size_t single = 0, repeated = 0;
    for (size_t i = 0; i < self->count; i++) {
        const cell_side *base = &cell_of(self, i)->sides[0], *changed = new_side_of(self, i);
        double other_us = fmax(base->other_budget_us, changed->other_budget_us);
        if (is_missing(&self->pairs[i])) {
            continue;
        }
        *(base->runs.run_count + changed->runs.run_count > 2 ? &repeated : &single) += 1;
        if (!device && (device = devices_differ(base, changed))) {
            report_note(out, "The sides ran on different devices, which may be the whole "
                             "difference. --by device compares like with like.");
        }
        if (!budget && (budget = other_us > 0)) {
            report_note(out, "The runs have different budgets, %s and %s. Hitches use the first.",
                        value_phrase(value_ms(cell_of(self, i)->budget_us)).text,
                        value_phrase(value_ms(other_us)).text);
        }
        if (!length && (length = differ_in_length(&base->runs, &changed->runs))) {
            report_note(out, "The sides' runs differ in length, so they may not show the same "
                             "play, and the longer has more chances at a high maximum.");
        }
        if (!one_sided && (one_sided = one_sided_time(&self->pairs[i]))) {
            report_note(out,
                        "The sides do not time the same things: only one has %s. A change in "
                        "work may be hidden, or only newly measured.",
                        one_sided->name);
        }
    }
    bool is_known_for_all = self->by ? repeated > 0 : single == 0;
    report_field(out, "run_variation_known", NULL, value_flag(is_known_for_all));
    if (!is_known_for_all && single > 0) {
        report_note(out, "With one run a side, the variation between runs is unknown.");
    }
}

/* A regression on sound data stands, whatever else is missing. */
static int weight_of(const contest *self, size_t index) {
    const pairing *pair = &self->pairs[index];
    exit_status status = status_of(self, index);
    if (self->all.bar.allows_incomplete && self->by && is_missing(pair)) {
        return 0;
    }
    return status == EXIT_FAILED_CHECK       ? 4
           : status == EXIT_INCONCLUSIVE     ? 3
           : pair->verdict == VERDICT_BETTER ? 2
                                             : 1;
}

/* The pair that decides the verdict, and how many others stand as it does. */
static size_t deciding_pair(const contest *self, size_t *others) {
    size_t best = 0;
    *others = 0;
    for (size_t i = 1; i < self->count; i++) {
        int more = weight_of(self, i) - weight_of(self, best);
        *others = more > 0 ? 0 : *others + (more == 0);
        best = more > 0 ? i : best;
    }
    return best;
}

static void conclude(const contest *self, size_t index, size_t others, report *out) {
    const pairing *told = &self->pairs[index];
    exit_status status = status_of(self, index);
    verdict overall = self->overall.verdict;
    buffer reason = {0};
    /* The average speaks where no cell stands out, or where most of them do. */
    bool is_widespread = status == EXIT_OK || 2 * (others + 1) > self->count;
    if (self->by && self->count > 1 && status != EXIT_INCONCLUSIVE && is_widespread &&
        overall >= told->verdict) {
        told = &self->overall;
        status = overall == VERDICT_WORSE ? EXIT_FAILED_CHECK : EXIT_OK;
        buffer_add_text(&reason, "over all cells, ");
        change_say_what_moved(told, self->threshold, &reason);
    } else {
        bool names_its_run = flaw_of(self, index)->length > 0;
        if (self->count > 1 && !names_its_run &&
            (status != EXIT_OK || told->verdict != VERDICT_SAME)) {
            buffer_printf(&reason, "in %s%s, ", name_of(self, index),
                          others > 0 ? phrase_of(" (and %zu more)", others).text : "");
        }
        say_pair(self, index, &reason);
    }
    report_conclude(out, status,
                    status == EXIT_FAILED_CHECK       ? "Regression"
                    : status == EXIT_INCONCLUSIVE     ? "Inconclusive"
                    : told->verdict == VERDICT_BETTER ? "Improvement"
                                                      : "No regression",
                    reason.bytes);
    report_field(out, "regression", NULL, regression_value(status));
    buffer_free(&reason);
}

static void show(const contest *self, report *out) {
    size_t others, deciding = deciding_pair(self, &others);
    const pairing *shown = self->by ? &self->overall : &self->pairs[deciding];
    conclude(self, deciding, others, out);
    report_field(out, "threshold", NULL, value_number(self->threshold, UNIT_SHARE));
    report_field(out, "detectable", NULL, value_number(shown->detectable, UNIT_SHARE));
    show_sides(self, out);
    if (self->by || self->count > 1) {
        list_pairs(self, out);
    }
    change_table_of_pair(shown, self->by ? "Over all cells:" : self->count > 1 ? NULL : "", out);
    if (!self->by && self->count > 1) {
        change_table_of_sides(self->pairs, self->count, out);
    }
    warn_of_unlike_sides(self, out);
}

static bool run_compare(const invocation *call, catalog *sources, report *out, fault *error) {
    contest self = {.by = invocation_flag(call, "by")};
    bool ok = read_threshold(call, &self.threshold, error) &&
              compare_sides_read(&self.all, call, sources, out, error);
    if (ok) {
        judge(&self);
        show(&self, out);
    }
    for (size_t i = 0; i < self.count; i++) {
        pairing_free(&self.pairs[i]);
    }
    free(self.pairs);
    pairing_free(&self.overall);
    compare_sides_free(&self.all);
    return ok;
}

const command COMPARE_COMMAND = {
    .name = "compare",
    .operands = "BASE NEW...",
    .summary = "whether a change made the game worse, and what moved",
    .details = "Tags make a side of every session that has them, and 'vs' separates sides of "
               "several sources: compare old/*.csv vs new/*.csv. A change counts if it is both "
               "statistically clear and over the threshold. Frame times, hitches, busy time and "
               "large tracks gate the verdict, and are WORSE in capitals when they fail it. The "
               "exit status is 0 for no regression, 1 for one, and 3 if the data cannot say.",
    .example = "compare build=1.4.1 build=1.4.2 --by scene,device",
    .least_operands = 2,
    .most_operands = ANY_NUMBER,
    .frame_sources = ANY_NUMBER,
    .shared_flags = FLAGS_ANALYSIS | FLAGS_GATE,
    .flags =
        (const flag[]){
            {"threshold", "PERCENT", "the smallest change that counts (default 5%)", 0},
            {"gate", "METRIC,...", "only these metrics can fail the verdict", 0},
            {"by", "TAG,...", "compare like with like, in a cell for each value", 0},
            {"base-section", "NAME", "only this section of the base", 0},
            {"new-section", "NAME", "only this section of the other sides", 0},
            {0},
        },
    .run = run_compare,
};
