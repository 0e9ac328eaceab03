#include "cmd_check.h"

#include "alloc.h"
#include "gate_minimums.h"

#include <string.h>

static const table_column COLUMNS[] = {{"rule", "rule"}, {"metric", NULL}, {"value", "value"},
                                       {"passed", NULL}, {NULL, "result"}, {"message", NULL}};

static void say_finding(const rule *one, const metrics *measured, buffer *out) {
    value found = metrics_value(measured, one->metric);
    if (found.kind != VALUE_UNKNOWN) {
        buffer_printf(out, "%s is %s.", one->metric, value_phrase(found).text);
        return;
    }
    suggestion nearest = {.typed = one->metric};
    bool is_absent = !metrics_find(measured, one->metric);
    for (size_t i = 0; is_absent && i < measured->count; i++) {
        suggestion_offer(&nearest, measured->items[i].name);
    }
    buffer_printf(out, "%s cannot be known from these frames.%s", one->metric,
                  suggestion_phrase(&nearest, "").text);
}

/* Returns how many failed, and appends the finding on the first of them. */
static size_t show_rules(const rule_list *rules, const metrics *measured, buffer *first_failure,
                         report *out) {
    table *rows = report_table(out, "rules", "", COLUMNS, COUNT_OF(COLUMNS));
    size_t failed = 0;
    for (size_t at = 0; at < rules->count; at++) {
        const rule *one = &rules->items[at];
        value found = metrics_value(measured, one->metric);
        rule_outcome outcome = rule_test(one, found);
        buffer finding = {0};
        say_finding(one, measured, &finding);
        table_add_row(rows, (value[]){value_text(one->text), value_text(one->metric), found,
                                      value_flag(outcome == RULE_TRUE),
                                      value_text(outcome == RULE_TRUE ? "pass" : "FAIL"),
                                      value_text(finding.bytes)});
        if (outcome != RULE_TRUE && failed++ == 0) {
            buffer_add_text(first_failure, finding.bytes);
        } else if (outcome == RULE_UNKNOWN) {
            report_note(out, "%s", finding.bytes);
        }
        buffer_free(&finding);
    }
    return failed;
}

static void judge(const rule_list *rules, const metrics *measured, const gate_minimums *minimums,
                  const query *asked, report *out) {
    buffer reason = {0}, first_failure = {0};
    size_t failed = show_rules(rules, measured, &first_failure, out);
    phrase total = counted((int64_t)rules->count, "rule", "rules");
    if (gate_minimums_missed(minimums, asked, &reason)) {
        report_conclude(out, EXIT_INCONCLUSIVE, "Inconclusive", reason.bytes);
    } else if (failed > 0) {
        buffer_printf(&reason, "%zu of %s; %s", failed, total.text, first_failure.bytes);
        report_conclude(out, EXIT_FAILED_CHECK, "Failed", reason.bytes);
    } else {
        report_conclude(out, EXIT_OK, "Passed",
                        phrase_of("%zu of %s.", rules->count, total.text).text);
    }
    report_field(out, "passed", NULL, value_flag(out->status == EXIT_OK));
    report_field(out, "inconclusive", NULL, value_flag(out->status == EXIT_INCONCLUSIVE));
    buffer_free(&reason);
    buffer_free(&first_failure);
}

static bool check_query(const rule_list *rules, const invocation *call, query *asked, report *out,
                        fault *error) {
    gate_minimums minimums;
    metrics measured;
    if (!gate_minimums_read(call, &minimums, error) ||
        !query_measure(asked, rule_list_needs_study(rules), &measured, error)) {
        return false;
    }
    query_describe(asked, "frames", out);
    judge(rules, &measured, &minimums, asked, out);
    metrics_free(&measured);
    return true;
}

/* A gate that took another game's session would pass or fail for nothing. */
static bool note_other_apps(catalog *sources, const char *spelling, const source_info *checked,
                            report *out, fault *error) {
    source_name name;
    source_info *infos = NULL;
    size_t count = 0;
    bool ok =
        source_name_parse(spelling, &name, error) &&
        (!source_name_spans_apps(&name) || sources->list(sources, &name, &infos, &count, error));
    for (size_t i = 0; ok && checked->app && i < count; i++) {
        if (infos[i].app && strcmp(infos[i].app, checked->app) != 0) {
            report_note(out,
                        "The tags fit sessions of several apps, such as %s and %s, and only the "
                        "newest session was checked. Add app=NAME to the tags.",
                        quote(checked->app).text, quote(infos[i].app).text);
            break;
        }
    }
    source_info_free_all(infos, count);
    source_name_free(&name);
    return ok;
}

bool check_operands_and(rule_list *rules, const invocation *call, catalog *sources, report *out,
                        fault *error) {
    for (size_t i = 1; i < call->operand_count; i++) {
        if (!rule_list_add(rules, call->operands[i], error)) {
            return false;
        }
    }
    if (rules->count == 0) {
        return fail(error, FAULT_USAGE, "check needs a source and a rule. For example: %s",
                    call->command->example);
    }
    query asked;
    bool ok = query_open(&asked, call, sources, call->operands[0], QUERY_PLAY, error) &&
              check_query(rules, call, &asked, out, error) &&
              note_other_apps(sources, call->operands[0], &asked.source->info, out, error);
    query_close(&asked);
    return ok;
}

static bool run_check(const invocation *call, catalog *sources, report *out, fault *error) {
    if (invocation_flag(call, "rules") && !call->read_rules) {
        return fail(error, FAULT_DENIED,
                    "--rules names a file, and the daemon opens none; run this with 'framewatch'");
    }
    rule_list rules = {0};
    bool ok = (!call->read_rules || call->read_rules(call, &rules, error)) &&
              check_operands_and(&rules, call, sources, out, error);
    rule_list_free(&rules);
    return ok;
}

const command CHECK_COMMAND = {
    .name = "check",
    .help_order = 120,
    .operands = "SOURCE RULE...",
    .summary = "pass or fail a recording by rules, such as 'p99_ms < 20'",
    .details = "A rule is a metric, one of < <= > >= == != and a limit, which may have a unit. "
               "'stats SOURCE --all' lists the metrics. One that the frames do not give fails. The "
               "exit status is 0 for a pass, 1 for a failure, and 3 for a run that is too short, "
               "was lost or dropped frames.",
    .example = "check last 'p99_ms < 20' 'phase.render.p99_ms <= 4' 'hitches.gc == 0'",
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .frame_sources = 1,
    .shared_flags = FLAGS_ANALYSIS | FLAGS_GATE | FLAGS_RULES,
    .run = run_check,
};
