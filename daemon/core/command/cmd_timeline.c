#include "alloc.h"
#include "frame_charts.h"
#include "query.h"
#include "timeline.h"

enum {
    DEFAULT_POINTS = 2000,
    MOST_POINTS = 50000,
    /* More could not be told apart on a graph. */
    MOST_LISTED = 2000,
    TEXT_ROWS = 10,
};

typedef struct {
    timeline line;
    timeline_point *points;
    size_t count;
} thinned;

static double of_shown(timeline_point point, const double *values) {
    return values[point.shown];
}

/* Does nothing for null values. */
static void add_column(const thinned *drawn, const char *key, const double *values,
                       double (*pick)(timeline_point, const double *), unit in, report *out) {
    value_list *list = values ? report_list(out, key, NULL) : NULL;
    for (size_t i = 0; list && i < drawn->count; i++) {
        double amount = pick(drawn->points[i], values);
        list_add(list, in == UNIT_MS ? value_ms(amount) : value_number(amount, in));
    }
}

static void add_named(const thinned *drawn, const char *key, series_type type, report *out) {
    const frames *all = drawn->line.all;
    report *group = report_group(out, key, NULL);
    for (size_t i = 0; i < all->series_count; i++) {
        if (all->series[i].type == type) {
            add_column(drawn, all->series[i].name, all->series[i].values, of_shown,
                       series_type_is_duration(type) ? UNIT_MS : UNIT_PLAIN, group);
        }
    }
}

static void add_points(const thinned *drawn, report *out) {
    const frames *all = drawn->line.all;
    const double *allocs = frames_values(all, SERIES_ALLOCS),
                 *heap = frames_values(all, SERIES_HEAP);
    value_list *numbers = report_list(out, "frame", NULL),
               *times = report_list(out, "time_s", NULL);
    value_list *longest = report_list(out, "ms", NULL),
               *shortest = report_list(out, "low_ms", NULL);
    value_list *blamed = report_list(out, "cause", NULL);
    value_list *collected = report_list(out, "collections", NULL);
    for (size_t i = 0; i < drawn->count; i++) {
        timeline_point point = drawn->points[i];
        list_add(numbers, value_id(all->number[point.shown]));
        list_add(times, value_seconds((double)all->start_us[point.shown]));
        list_add(longest, value_ms(all->frame_us[point.shown]));
        list_add(shortest, value_ms(timeline_lowest(point, all->frame_us)));
        list_add(blamed, value_text(timeline_cause(&drawn->line, point.shown)));
        list_add(collected, value_count((int64_t)point.collections));
    }
    add_column(drawn, "busy_ms", frames_values(all, SERIES_BUSY), of_shown, UNIT_MS, out);
    add_column(drawn, "allocs", allocs, of_shown, UNIT_COUNT, out);
    add_column(drawn, "allocs_high", allocs, timeline_highest, UNIT_COUNT, out);
    add_column(drawn, "heap_bytes", heap, of_shown, UNIT_BYTES, out);
    add_column(drawn, "heap_low_bytes", heap, timeline_lowest, UNIT_BYTES, out);
    add_column(drawn, "heap_high_bytes", heap, timeline_highest, UNIT_BYTES, out);
    add_named(drawn, "phases", SERIES_PHASE, out);
    add_named(drawn, "tracks", SERIES_TRACK, out);
    add_named(drawn, "counters", SERIES_COUNTER, out);
}

static value time_of(const timeline *line, int64_t number) {
    return value_seconds((double)timeline_time_us(line, number));
}

static void add_lists(const timeline *line, report *out) {
    static const table_column MARKERS[] = {{"frame", NULL}, {"time_s", NULL}, {"text", NULL}};
    static const table_column SECTIONS[] = {{"name", NULL}, {"loading", NULL}, {"first", NULL},
                                            {"end", NULL},  {"from_s", NULL},  {"to_s", NULL}};
    const event_list *markers = &line->all->events[EVENT_MARKER];
    const event_list *sections = &line->all->events[EVENT_SECTION];
    table *rows = report_table(out, "markers", NULL, MARKERS, COUNT_OF(MARKERS));
    for (size_t i = 0; i < markers->count && i < MOST_LISTED; i++) {
        const frame_event *one = &markers->items[i];
        table_add_row(rows, (value[]){value_id(one->range.first), time_of(line, one->range.first),
                                      value_text(one->text)});
    }
    rows = report_table(out, "sections", NULL, SECTIONS, COUNT_OF(SECTIONS));
    for (size_t i = 0; i < sections->count && i < MOST_LISTED; i++) {
        const frame_event *one = &sections->items[i];
        table_add_row(rows,
                      (value[]){value_text(one->text), value_flag(section_is_loading(one)),
                                value_id(one->range.first), value_id(one->range.end),
                                time_of(line, one->range.first), time_of(line, one->range.end)});
    }
    if (markers->count > MOST_LISTED || sections->count > MOST_LISTED) {
        report_note(out,
                    "Only the first 2,000 markers and sections are shown. Narrow the range for "
                    "the others.");
    }
}

/* Steps of 1% up to P90, of 0.1% up to P99, and of 0.01% from there. */
static void add_curve(const frames *play, report *out) {
    static const table_column COLUMNS[] = {{"percent", NULL}, {"ms", NULL}};
    table *rows = report_table(out, "curve", NULL, COLUMNS, COUNT_OF(COLUMNS));
    distribution frame_us = {0};
    distribution_add(&frame_us, play->frame_us, play->count);
    for (int at = 0; at <= 10000 && play->count > 0; at += at < 9000 ? 100 : at < 9900 ? 10 : 1) {
        table_add_row(rows, (value[]){value_number(at / 100.0, UNIT_PLAIN),
                                      value_ms(distribution_basis_point(&frame_us, at))});
    }
    distribution_free(&frame_us);
}

static void show_longest(const thinned *drawn, report *out) {
    static const table_column COLUMNS[] = {
        {NULL, "frame"}, {NULL, "at"}, {NULL, "took"}, {NULL, "cause"}};
    const frames *all = drawn->line.all;
    table *rows = report_table(out, NULL, "", COLUMNS, COUNT_OF(COLUMNS));
    table_show_highest(rows, 2, TEXT_ROWS, "These are the longest points; --json has them all.");
    for (size_t i = 0; i < drawn->count; i++) {
        size_t row = drawn->points[i].shown;
        const char *blamed = timeline_cause(&drawn->line, row);
        table_add_row(
            rows, (value[]){value_id(all->number[row]), value_seconds((double)all->start_us[row]),
                            value_ms(all->frame_us[row]), value_text(blamed ? blamed : "")});
    }
}

/* As --frames takes it, so that other commands can be asked about the same frames of a live game.
 */
static void add_range(const frames *set, report *out) {
    if (set->count == 0) {
        report_field(out, "frame_range", NULL, value_unknown());
    } else {
        report_say(out, "frame_range", NULL, "%lld:%lld", (long long)set->number[0],
                   (long long)set->number[set->count - 1] + 1);
    }
}

static void show_timeline(const query *asked, size_t most_points, report *out) {
    thinned drawn = {0};
    timeline_study(&drawn.line, &asked->frames, asked->budget_us, !asked->section);
    size_t rows = timeline_rows_per_point(&drawn.line, most_points);
    for (size_t first = 0; first < asked->frames.count; first += rows) {
        APPEND(drawn.points, drawn.count, timeline_point_from(&drawn.line, first, rows));
    }
    query_describe(asked, "frames", out);
    report_field(out, "hitch_ms", NULL, value_ms(drawn.line.study.load.pacing.hitch_us));
    report_field(out, "frames_per_point", NULL, value_count((int64_t)rows));
    report_field(out, "started", NULL, query_time_of_day(asked, 0));
    add_range(&asked->frames, out);
    report_field(out, "has_stacks", NULL,
                 value_flag(asked->frames.events[EVENT_SAMPLES].count > 0));
    add_points(&drawn, report_group(out, "points", NULL));
    add_lists(&drawn.line, out);
    add_curve(drawn.line.study.load.set, out);
    frame_peaks peaks = {0};
    frame_peaks_add(&peaks, &asked->frames);
    show_frame_graph(&peaks, &drawn.line.study.load.pacing, out);
    show_longest(&drawn, out);
    free(drawn.points);
    timeline_free(&drawn.line);
}

static bool run_timeline(const invocation *call, catalog *sources, report *out, fault *error) {
    int64_t points = DEFAULT_POINTS;
    query asked = {0};
    bool ok = invocation_integer(call, "points", 1, MOST_POINTS, &points, error) &&
              query_open(&asked, call, sources, call->operands[0], QUERY_EVERYTHING, error) &&
              query_load(&asked, error);
    if (ok) {
        show_timeline(&asked, (size_t)points, out);
    }
    query_close(&asked);
    return ok;
}

const command TIMELINE_COMMAND = {
    .name = "timeline",
    .help_order = 100,
    .operands = "SOURCE",
    .summary = "frame times over time, thinned for a graph",
    .details = "Each point stands for a run of frames and is the longest of them, so no spike is "
               "hidden. JSON also has the phases, the heap and the percentile curve.",
    .example = "timeline last --last 30s",
    .least_operands = 1,
    .most_operands = 1,
    .frame_sources = 1,
    .shared_flags = FLAGS_ANALYSIS,
    .flags = (const flag[]){{"points", "N", "at most this many points (default 2000)", 0}, {0}},
    .run = run_timeline,
};
