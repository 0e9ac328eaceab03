#include "alloc.h"
#include "change_tables.h"
#include "change_wording.h"
#include "compare_result.h"
#include "grown_functions.h"
#include "quantity.h"

#include <string.h>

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

static value regression_value(exit_status status) {
    return status == EXIT_INCONCLUSIVE ? value_unknown() : value_flag(status == EXIT_FAILED_CHECK);
}

static void say_pair(const compare_result *self, size_t index, buffer *out) {
    if (!pair_problem(self, index, out)) {
        change_say_what_moved(&self->pairs[index], self->threshold, out);
    }
}

static void show_sides(const compare_result *self, report *out) {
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

static void list_pairs(const compare_result *self, report *out) {
    value_list *list = report_list(out, self->by ? "cells" : "comparisons", NULL);
    table *rows = self->by ? change_table_of_cells(self->by, out) : NULL;
    for (size_t i = 0; i < self->count; i++) {
        const pairing *pair = &self->pairs[i];
        buffer sentence = {0};
        report *item = report_child(out);
        if (rows) {
            change_table_add_cell(rows, pair_cell(self, i)->label.bytes, pair,
                                  pair_problem(self, i, &sentence));
            buffer_free(&sentence);
        }
        say_pair(self, i, &sentence);
        report_field(item, "name", NULL, value_text(pair_name(self, i)));
        report_field(item, "base_runs", NULL, value_count((int64_t)pair->base->run_count));
        report_field(item, "new_runs", NULL, value_count((int64_t)pair->changed->run_count));
        report_field(item, "regression", NULL, regression_value(pair_status(self, i)));
        report_field(item, "detectable", NULL, value_number(pair->detectable, UNIT_SHARE));
        report_field(item, "summary", NULL, value_text(sentence.bytes));
        change_table_of_pair(pair, NULL, item);
        grown_functions_describe(self, i, false, item);
        list_add(list, value_report(item));
        buffer_free(&sentence);
    }
    report_break(out);
}

static void conclude(const compare_result *self, size_t index, size_t others, report *out) {
    const pairing *told = &self->pairs[index];
    exit_status status = pair_status(self, index);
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
        bool names_its_run = pair_flaw(self, index)->length > 0;
        if (self->count > 1 && !names_its_run &&
            (status != EXIT_OK || told->verdict != VERDICT_SAME)) {
            buffer_printf(&reason, "in %s%s, ", pair_name(self, index),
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

static void show(const compare_result *self, report *out) {
    size_t others, deciding = compare_result_deciding_pair(self, &others);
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
    grown_functions_describe(self, deciding, true, out);
    compare_result_add_caveats(self, out);
}

static bool run_compare(const invocation *call, catalog *sources, report *out, fault *error) {
    compare_result self = {.by = invocation_flag(call, "by")};
    bool ok = read_threshold(call, &self.threshold, error) &&
              compare_sides_read(&self.all, call, sources, out, error);
    if (ok) {
        compare_result_judge(&self);
        show(&self, out);
    }
    compare_result_free(&self);
    return ok;
}

const command COMPARE_COMMAND = {
    .name = "compare",
    .help_order = 110,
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
