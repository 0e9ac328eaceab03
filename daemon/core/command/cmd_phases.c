#include "metrics.h"
#include "query.h"

static const char *const DURATION_FIGURES[] = {"share",  "mean_ms", "p50_ms", "p95_ms",
                                               "p99_ms", "max_ms",  NULL};
static const char *const COUNTER_FIGURES[] = {"mean", "max", "last", NULL};

enum {
    MOST_COLUMNS = 8
};

/* A table of the series of one type: name, role, then a column for each figure. */
static size_t add_table(const summary *total, const metrics *measured, series_type type,
                        const char *key, report *out) {
    static const char *const DURATION_LABELS[] = {"share", "mean", "P50", "P95", "P99", "max"};
    bool is_duration = series_type_is_duration(type);
    const char *const *figures = is_duration ? DURATION_FIGURES : COUNTER_FIGURES;
    table_column columns[MOST_COLUMNS] = {{"name", series_type_name(type)}, {"role", "role"}};
    size_t width = 2;
    for (size_t i = 0; figures[i]; i++) {
        columns[width++] =
            (table_column){figures[i], is_duration ? DURATION_LABELS[i] : figures[i]};
    }
    table *rows = report_table(out, key, "", columns, width);
    for (size_t i = 0; i < total->series_count; i++) {
        const series_summary *one = &total->series[i];
        if (one->type == type) {
            value cells[MOST_COLUMNS] = {value_text(one->name), value_text(role_name(one->role))};
            for (size_t column = 2; column < width; column++) {
                cells[column] =
                    metrics_series_value(measured, type, one->name, figures[column - 2]);
            }
            table_add_row(rows, cells);
        }
    }
    return rows->row_count;
}

static void show_time_in_no_phase(const summary *total, bool has_phases, report *out) {
    double rest_us = total->frame_us.sum;
    for (size_t i = 0; i < total->series_count; i++) {
        rest_us -= total->series[i].type == SERIES_PHASE ? total->series[i].sum : 0;
    }
    rest_us = fmax(rest_us, 0);
    value mean = value_ms(rest_us / (double)total->frame_us.count);
    value share = value_number(rest_us / total->frame_us.sum, UNIT_SHARE);
    report_field(out, "other_mean_ms", NULL, mean);
    report_field(out, "other_share", NULL, share);
    if (has_phases) {
        report_say(out, NULL, "", "In no phase: %s of the time, %s a frame.",
                   value_phrase(share).text, value_phrase(mean).text);
    } else {
        report_say(
            out, NULL, "",
            "These frames have no phases. Time the parts of a frame as phases (in C, fw_begin() "
            "and fw_end()) to see where its time goes.");
    }
}

static bool run_phases(const invocation *call, catalog *sources, report *out, fault *error) {
    query asked;
    summary total = {0};
    bool ok = query_open(&asked, call, sources, call->operands[0], QUERY_PLAY, error) &&
              query_summarise(&asked, &total, error);
    if (ok) {
        metrics measured = metrics_measure(&total);
        query_describe(&asked, "frames", out);
        size_t phases = add_table(&total, &measured, SERIES_PHASE, "phases", out);
        show_time_in_no_phase(&total, phases > 0, out);
        report_break(out);
        add_table(&total, &measured, SERIES_TRACK, "tracks", out);
        report_break(out);
        add_table(&total, &measured, SERIES_COUNTER, "counters", out);
        metrics_free(&measured);
    }
    summary_free(&total);
    query_close(&asked);
    return ok;
}

const command PHASES_COMMAND = {
    .name = "phases",
    .help_order = 40,
    .operands = "SOURCE",
    .summary = "where the time goes: each phase, track and counter",
    .details = "A phase's figure is its self time, summed over the frame. Tracks come from other "
               "threads and the GPU, so they overlap the frame and do not add up with the phases.",
    .example = "phases block-rush --section boss",
    .least_operands = 1,
    .most_operands = 1,
    .frame_sources = 1,
    .shared_flags = FLAGS_ANALYSIS,
    .run = run_phases,
};
