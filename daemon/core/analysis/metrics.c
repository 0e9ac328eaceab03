#include "metrics.h"

#include "alloc.h"

#include <string.h>

/* Android vitals counts a frame as slow from 20 FPS down. */
static const double ANDROID_SLOW_US = 50000;

typedef struct {
    const summary *total;
    const pacing *pacing;
    const distribution *values;   /* the frames', or the series' */
    const series_summary *series; /* null for the frames */
} subject;

typedef struct {
    const char *name;
    unit unit;
    double (*measure)(const subject *of, int argument); /* durations in microseconds */
    int argument;
} definition;

double frames_per_second(const distribution *frame_us) {
    return frame_us->count > 0 ? 1e6 / distribution_mean(frame_us) : 0;
}

#define MEASURE(name, expression)                                                                  \
    static double name(const subject *of, int argument) {                                          \
        (void)argument;                                                                            \
        return expression;                                                                         \
    }

MEASURE(count, (double)of->values->count)
MEASURE(duration, of->values->sum)
MEASURE(fps, frames_per_second(of->values))
MEASURE(mean, distribution_mean(of->values))
MEASURE(percentile, distribution_percentile(of->values, argument))
MEASURE(low_fps, 1e6 / distribution_mean_of_highest(of->values, of->values->count / argument + 1))
MEASURE(slow_frames, (double)of->pacing->slow_frames)
MEASURE(hitches, (double)of->pacing->hitches)
MEASURE(hitches_per_minute, (double)of->pacing->hitches / (of->values->sum / 60e6))
MEASURE(janks, (double)of->total->janks)
MEASURE(big_janks, (double)of->total->big_janks)
MEASURE(slow_share, (double)distribution_above(of->values, ANDROID_SLOW_US - 1).count /
                        (double)of->values->count)
MEASURE(share, of->series->sum / of->total->frame_us.sum)
MEASURE(series_mean, of->series->sum / (double)of->series->count)
MEASURE(series_highest, of->series->highest)
MEASURE(series_last, of->series->last)
MEASURE(series_sum, of->series->sum)

static double hitch_ms_per_second(const subject *of, int argument) {
    (void)argument;
    tally over = distribution_above(of->values, of->pacing->hitch_us);
    return (over.sum - (double)over.count * of->pacing->budget_us) / 1e3 / (of->values->sum / 1e6);
}

/* Each list ends with an empty row. */
static const definition FRAME_METRICS[] = {
    {"frames", UNIT_COUNT, count, 0},
    {"duration_s", UNIT_SECONDS, duration, 0},
    {"fps", UNIT_FPS, fps, 0},
    {"mean_ms", UNIT_MS, mean, 0},
    {"min_ms", UNIT_MS, percentile, 0},
    {"p50_ms", UNIT_MS, percentile, 50},
    {"p95_ms", UNIT_MS, percentile, 95},
    {"p99_ms", UNIT_MS, percentile, 99},
    {"max_ms", UNIT_MS, percentile, 100},
    {"low1_fps", UNIT_FPS, low_fps, 100},
    {"low01_fps", UNIT_FPS, low_fps, 1000},
    {"slow_frames", UNIT_COUNT, slow_frames, 0},
    {"hitches", UNIT_COUNT, hitches, 0},
    {"hitches_per_min", UNIT_PLAIN, hitches_per_minute, 0},
    {"hitch_ms_per_s", UNIT_PLAIN, hitch_ms_per_second, 0},
    {"janks", UNIT_COUNT, janks, 0},
    {"big_janks", UNIT_COUNT, big_janks, 0},
    {"slow_share", UNIT_SHARE, slow_share, 0},
    {0},
};

static const definition DURATION_METRICS[] = {
    {"mean_ms", UNIT_MS, mean, 0},
    {"p50_ms", UNIT_MS, percentile, 50},
    {"p95_ms", UNIT_MS, percentile, 95},
    {"p99_ms", UNIT_MS, percentile, 99},
    {"max_ms", UNIT_MS, percentile, 100},
    {"share", UNIT_SHARE, share, 0},
    {0},
};

static const definition ALLOC_METRICS[] = {
    {"mean", UNIT_PLAIN, mean, 0},        {"p50", UNIT_COUNT, percentile, 50},
    {"p95", UNIT_COUNT, percentile, 95},  {"p99", UNIT_COUNT, percentile, 99},
    {"max", UNIT_COUNT, percentile, 100}, {0},
};

static const definition COUNTER_METRICS[] = {
    {"mean", UNIT_PLAIN, series_mean, 0},
    {"max", UNIT_PLAIN, series_highest, 0},
    {"last", UNIT_PLAIN, series_last, 0},
    {0},
};

static const definition HEAP_METRICS[] = {
    {"mean_bytes", UNIT_BYTES, series_mean, 0},
    {"max_bytes", UNIT_BYTES, series_highest, 0},
    {"last_bytes", UNIT_BYTES, series_last, 0},
    {0},
};

static const definition TOTAL_METRICS[] = {{"total", UNIT_COUNT, series_sum, 0}, {0}};

static const definition *const SERIES_METRICS[SERIES_TYPE_COUNT] = {
    [SERIES_PHASE] = DURATION_METRICS,    [SERIES_TRACK] = DURATION_METRICS,
    [SERIES_COUNTER] = COUNTER_METRICS,   [SERIES_BUSY] = DURATION_METRICS,
    [SERIES_GC_PAUSE] = DURATION_METRICS, [SERIES_GC_COUNT] = TOTAL_METRICS,
    [SERIES_ALLOCS] = ALLOC_METRICS,      [SERIES_HEAP] = HEAP_METRICS,
};

static char *series_metric_name(series_type type, const char *name, const char *figure) {
    buffer text = {0};
    buffer_printf(&text, "%s.%s%s%s", series_type_name(type), name, name[0] ? "." : "", figure);
    return text.bytes;
}

static value measure(const definition *row, const subject *of) {
    double per_unit = row->unit == UNIT_MS ? 1e3 : row->unit == UNIT_SECONDS ? 1e6 : 1;
    return value_number(row->measure(of, row->argument) / per_unit, row->unit);
}

/* `of->series` is null for a series that the frames lack. */
static void add_series(metrics *measured, series_type type, const char *name, const subject *of) {
    for (const definition *row = SERIES_METRICS[type]; row && row->name; row++) {
        APPEND(measured->items, measured->count,
               (metric){series_metric_name(type, name, row->name),
                        of->series ? measure(row, of) : value_number(UNKNOWN, row->unit)});
    }
}

metrics metrics_measure(const summary *total, double budget_us) {
    metrics measured = {.pacing = pacing_judge(&total->frame_us, budget_us)};
    subject of = {total, &measured.pacing, &total->frame_us, NULL};
    for (const definition *row = FRAME_METRICS; row->name; row++) {
        APPEND(measured.items, measured.count, (metric){alloc_text(row->name), measure(row, &of)});
    }
    for (size_t i = 0; i < total->series_count; i++) {
        of.series = &total->series[i];
        of.values = &of.series->values;
        add_series(&measured, of.series->type, of.series->name, &of);
    }
    of.series = NULL;
    for (series_type type = 0; type < SERIES_TYPE_COUNT; type++) {
        if (!series_type_is_named(type) && !summary_find(total, type, "")) {
            add_series(&measured, type, "", &of);
        }
    }
    return measured;
}

void metrics_free(metrics *measured) {
    for (size_t i = 0; i < measured->count; i++) {
        free(measured->items[i].name);
    }
    free(measured->items);
    *measured = (metrics){0};
}

const metric *metrics_find(const metrics *measured, const char *name) {
    for (size_t i = 0; i < measured->count; i++) {
        if (strcmp(measured->items[i].name, name) == 0) {
            return &measured->items[i];
        }
    }
    return NULL;
}

value metrics_value(const metrics *measured, const char *name) {
    const metric *found = metrics_find(measured, name);
    return found ? found->value : value_unknown();
}

value metrics_series_value(const metrics *measured, series_type type, const char *name,
                           const char *figure) {
    char *full_name = series_metric_name(type, name, figure);
    value found = metrics_value(measured, full_name);
    free(full_name);
    return found;
}
