#include "alloc.h"
#include "query.h"

/* Shortest first, as in a load average. */
static const struct {
    const char *label;
    int64_t seconds;
} SPANS[] = {{"10 s", 10}, {"1 min", 60}, {"15 min", 900}};

enum {
    SPAN_COLUMNS = 2,
};

/* After the span's own, each key is a metric. */
static const table_column COLUMNS[] = {
    {"span_s", NULL},         {NULL, "last"},
    {"frames", "ticks"},      {"duration_s", NULL},
    {"fps", "a second"},      {"busy.p50_ms", "busy P50"},
    {"busy.p95_ms", "P95"},   {"busy.max_ms", "max"},
    {"headroom", "headroom"}, {"run_queue.share", "CPU wait"},
};

static bool find_end(const query *asked, int64_t *end_us, fault *error) {
    source *from = asked->source;
    int64_t end = range_overlap(asked->range, from->info.range).end;
    frames last = {0};
    bool ok = source_load(from, (frame_range){end - 1, end}, &last, error);
    *end_us = last.count > 0 ? frames_end_us(&last) : from->info.end_us;
    frames_free(&last);
    return ok;
}

/* A span takes in the tick that it starts in, so that a long one is not missed. */
static bool measure_spans(query *asked, metrics *measured, fault *error) {
    const frame_range whole = asked->range;
    int64_t end_us = 0;
    bool ok = find_end(asked, &end_us, error);
    for (size_t i = 0; ok && i < COUNT_OF(SPANS); i++) {
        int64_t next = 0;
        ok = asked->source->frame_at(asked->source, end_us - SPANS[i].seconds * 1000000 + 1, &next,
                                     error);
        asked->range = range_overlap(whole, (frame_range){next - 1, INT64_MAX});
        ok = ok && query_measure(asked, false, &measured[i], error);
    }
    asked->range = whole;
    return ok;
}

static void show_spans(const query *asked, const metrics *measured, report *out) {
    const source_info *info = &asked->source->info;
    const char *server = source_info_tag(info, "server");
    query_describe(asked, "frames", out);
    report_field(out, "server", server ? "Server" : NULL, value_text(server));
    report_field(out, "target_fps", "Target rate", value_number(1e6 / asked->budget_us, UNIT_FPS));
    report_break(out);
    table *rows = report_table(out, "spans", "", COLUMNS, COUNT_OF(COLUMNS));
    for (size_t i = 0; i < COUNT_OF(SPANS); i++) {
        value cells[COUNT_OF(COLUMNS)] = {value_count(SPANS[i].seconds),
                                          value_text(SPANS[i].label)};
        for (size_t column = SPAN_COLUMNS; column < COUNT_OF(COLUMNS); column++) {
            cells[column] = metrics_value(&measured[i], COLUMNS[column].key);
        }
        table_add_row(rows, cells);
    }
    if (metrics_value(&measured[COUNT_OF(SPANS) - 1], "headroom").kind == VALUE_UNKNOWN) {
        report_note(
            out, "These frames have no busy time. Mark the end of the work before the sleep (in C, "
                 "fw_busy_end()).");
    }
    if (info->state == STATE_HUNG) {
        report_note(out, "The open tick has run for %s, and is not in these figures.",
                    value_phrase(value_seconds((double)info->open_us)).text);
    }
}

static bool run_ticks(const invocation *call, catalog *sources, report *out, fault *error) {
    query asked;
    metrics measured[COUNT_OF(SPANS)] = {0};
    bool ok = query_open(&asked, call, sources, call->operands[0], QUERY_PLAY, error) &&
              measure_spans(&asked, measured, error);
    if (ok) {
        show_spans(&asked, measured, out);
    }
    for (size_t i = 0; i < COUNT_OF(SPANS); i++) {
        metrics_free(&measured[i]);
    }
    query_close(&asked);
    return ok;
}

const command TICKS_COMMAND = {
    .name = "ticks",
    .help_order = 90,
    .operands = "SOURCE",
    .summary = "a server's tick rate, busy time and headroom, over 10 s, 1 min and 15 min",
    .details = "A server sleeps to its rate, so its load shows only in busy time. Headroom is the "
               "share of the budget that is left at P95 of busy time. CPU wait is the share of the "
               "time in which the thread was ready and the host did not run it. Each span ends at "
               "the last finished tick.",
    .example = "ticks server=eu-7",
    .least_operands = 1,
    .most_operands = 1,
    .frame_sources = 1,
    .shared_flags = FLAGS_ANALYSIS,
    .run = run_ticks,
};
