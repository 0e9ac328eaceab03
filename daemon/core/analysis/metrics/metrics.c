#include "metrics.h"

#include "alloc.h"
#include "findings.h"
#include "heap_floor.h"
#include "memory_use.h"

#include <string.h>

/* Android vitals counts a frame as slow from 20 FPS down. */
static const double ANDROID_SLOW_US = 50000;

typedef struct {
    const causes *study;
    memory_use use;
    heap_floor floor;
    int64_t hitches[CAUSE_COUNT];
    double total_us;
    double starved_us;
} study_facts;

typedef struct {
    const summary *total;
    const pacing *pacing;
    const distribution *values;   /* the frames', or the series' */
    const series_summary *series; /* null for the frames */
    const study_facts *facts;     /* alone, for the metrics of a study */
} subject;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): a row reads best in this order */
typedef struct {
    const char *name;
    unit unit;
    double (*measure)(const subject *of, int argument); /* durations in microseconds */
    int argument;
} definition;

/* A metric of a study whose measure is the index of a word. */
typedef struct {
    const char *name;
    double (*measure)(const subject *of, int argument);
    const char *(*word)(int index);
} word_definition;

double frames_per_second(const distribution *frame_us) {
    return frame_us->count > 0 ? 1e6 / distribution_mean(frame_us) : 0;
}

#define MEASURE(name, expression)                                                                  \
    static double name(const subject *of, int argument) {                                          \
        (void)argument;                                                                            \
        return expression;                                                                         \
    }

MEASURE(count, (double)of->values->count)
MEASURE(dropped, (double)of->total->dropped)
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
MEASURE(share, of->values->sum / of->total->frame_us.sum)
MEASURE(headroom, 1 - distribution_percentile(of->values, 95) / of->pacing->budget_us)
MEASURE(series_mean, of->series->sum / (double)of->series->count)
MEASURE(series_highest, of->series->highest)
MEASURE(series_last, of->series->last)
MEASURE(series_sum, of->series->sum)

MEASURE(collection_count,
        of->facts->study->collections.known ? (double)of->facts->study->collections.count : UNKNOWN)
MEASURE(collections_per_minute, collection_count(of, 0) / (of->facts->total_us / 60e6))
MEASURE(pause_per_frame, of->facts->use.total_pause_us / (double)of->facts->study->load.set->count)
MEASURE(hitches_of_cause, (double)of->facts->hitches[argument])
MEASURE(pattern_index, of->facts->study->load.pacing.pattern)
MEASURE(cause_index, findings_gather(of->facts->study).cause)
/* One of the doubles in study_facts, by its offset. */
MEASURE(fact, *(const double *)((const char *)of->facts + argument))
#define FACT(member) fact, offsetof(study_facts, member)

static double leak_index(const subject *of, int argument) {
    (void)argument;
    value leak = heap_floor_leak(&of->facts->floor);
    return leak.kind == VALUE_FLAG ? leak.flag : UNKNOWN;
}

static const char *flag_word(int index) {
    return index == 0 ? "false" : index == 1 ? "true" : NULL;
}

static const char *pattern_word(int index) {
    return index <= PATTERN_SUSTAINED ? pattern_name((pattern)index) : NULL;
}

/* CAUSE_COUNT lies among the causes, and has no name. */
static const char *cause_word(int index) {
    return index > CAUSE_MIXED ? NULL
                               : cause_name(index == CAUSE_COUNT ? CAUSE_NONE : (cause)index);
}

static double hitch_ms_per_second(const subject *of, int argument) {
    (void)argument;
    tally over = distribution_above(of->values, of->pacing->hitch_us);
    return (over.sum - (double)over.count * of->pacing->budget_us) / 1e3 / (of->values->sum / 1e6);
}

/* Each list ends with an empty row. */
static const definition FRAME_METRICS[] = {
    {"frames", UNIT_COUNT, count, 0},
    {"dropped", UNIT_COUNT, dropped, 0},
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

static const definition SAMPLED_METRICS[] = {
    {"total_ms", UNIT_MS, series_sum, 0}, {"share", UNIT_SHARE, share, 0}, {0}};

static const definition BUSY_METRICS[] = {{"headroom", UNIT_SHARE, headroom, 0}, {0}};

static const definition *const SERIES_METRICS[SERIES_TYPE_COUNT] = {
    [SERIES_PHASE] = DURATION_METRICS,     [SERIES_TRACK] = DURATION_METRICS,
    [SERIES_COUNTER] = COUNTER_METRICS,    [SERIES_BUSY] = DURATION_METRICS,
    [SERIES_GC_PAUSE] = DURATION_METRICS,  [SERIES_GC_COUNT] = TOTAL_METRICS,
    [SERIES_ALLOCS] = ALLOC_METRICS,       [SERIES_HEAP] = HEAP_METRICS,
    [SERIES_THREAD_CPU] = SAMPLED_METRICS, [SERIES_RUN_QUEUE] = SAMPLED_METRICS,
    [SERIES_THROTTLED] = SAMPLED_METRICS,  [SERIES_RESIDENT] = HEAP_METRICS,
};

static const char WORK_PREFIX[] = "work.";

/* Named as `memory` and `diagnose` name them in JSON. */
static const definition STUDY_METRICS[] = {
    {"collection_count", UNIT_COUNT, collection_count, 0},
    {"collections_per_min", UNIT_PLAIN, collections_per_minute, 0},
    {"period_s", UNIT_SECONDS, FACT(use.period_us)},
    {"freed_bytes", UNIT_BYTES, FACT(use.freed_bytes)},
    {"pause_ms", UNIT_MS, FACT(use.pause_us)},
    {"max_pause_ms", UNIT_MS, FACT(use.longest_pause_us)},
    {"total_pause_ms", UNIT_MS, FACT(use.total_pause_us)},
    {"pause_per_frame_ms", UNIT_MS, pause_per_frame, 0},
    {"allocated_bytes_per_s", UNIT_BYTES_PER_S, FACT(use.allocated_bytes_per_s)},
    {"usual_allocs", UNIT_COUNT, FACT(use.usual_allocs)},
    {"burst_allocs", UNIT_COUNT, FACT(use.burst_allocs)},
    {"peak_allocs", UNIT_COUNT, FACT(use.peak_allocs)},
    {"floor_first_bytes", UNIT_BYTES, FACT(floor.first_bytes)},
    {"floor_last_bytes", UNIT_BYTES, FACT(floor.last_bytes)},
    {"floor_bytes_per_s", UNIT_BYTES_PER_S, FACT(floor.bytes_per_s)},
    {"time_to_limit_s", UNIT_SECONDS, FACT(floor.us_to_limit)},
    {"starved_ms", UNIT_MS, FACT(starved_us)},
    {0},
};

static const word_definition WORD_METRICS[] = {
    {"leak", leak_index, flag_word},
    {"pattern", pattern_index, pattern_word},
    {"cause", cause_index, cause_word},
};

char *series_metric_name(series_type type, const char *name, const char *figure) {
    buffer text = {0};
    buffer_printf(&text, "%s.%s%s%s", series_type_name(type), name, name[0] ? "." : "", figure);
    return text.bytes;
}

static value measure(const definition *row, const subject *of) {
    double per_unit = row->unit == UNIT_MS ? 1e3 : row->unit == UNIT_SECONDS ? 1e6 : 1;
    return value_number(row->measure(of, row->argument) / per_unit, row->unit);
}

/* `of` is null where the frames lack what the rows measure. */
static void add_rows(metrics *measured, const char *prefix, const definition *rows,
                     const subject *of) {
    for (const definition *row = rows; row && row->name; row++) {
        buffer name = {0};
        buffer_printf(&name, "%s%s", prefix, row->name);
        APPEND(measured->items, measured->count,
               (metric){name.bytes, of ? measure(row, of) : value_number(UNKNOWN, row->unit)});
    }
}

static void add_series(metrics *measured, series_type type, const char *name, const subject *of) {
    char *prefix = series_metric_name(type, name, "");
    add_rows(measured, prefix, SERIES_METRICS[type], of);
    add_rows(measured, "", type == SERIES_BUSY ? BUSY_METRICS : NULL, of);
    free(prefix);
}

static void add_study_rows(metrics *measured, const subject *of) {
    add_rows(measured, "", STUDY_METRICS, of);
    for (cause each = 0; each < CAUSE_COUNT; each++) {
        const definition rows[] = {{cause_name(each), UNIT_COUNT, hitches_of_cause, (int)each},
                                   {0}};
        add_rows(measured, "hitches.", rows, of);
    }
}

metrics metrics_measure(const summary *total, double budget_us) {
    metrics measured = {.pacing = pacing_judge(&total->frame_us, budget_us)};
    subject of = {.total = total, .pacing = &measured.pacing, .values = &total->frame_us};
    add_rows(&measured, "", FRAME_METRICS, &of);
    of.values = &total->work_us;
    add_rows(&measured, WORK_PREFIX, DURATION_METRICS, of.values->count > 0 ? &of : NULL);
    for (size_t i = 0; i < total->series_count; i++) {
        of.series = &total->series[i];
        of.values = &of.series->values;
        add_series(&measured, of.series->type, of.series->name, &of);
    }
    for (series_type type = 0; type < SERIES_TYPE_COUNT; type++) {
        if (!series_type_is_named(type) && !summary_find(total, type, "")) {
            add_series(&measured, type, "", NULL);
        }
    }
    return measured;
}

static void add_study(metrics *measured, const causes *study) {
    const frames *set = study->load.set;
    study_facts facts = {.study = study,
                         .use = memory_use_measure(study),
                         .floor = heap_floor_judge(study),
                         .starved_us = study->starved_us ? 0 : UNKNOWN};
    for (size_t row = 0; row < set->count; row++) {
        facts.total_us += set->frame_us[row];
        facts.starved_us += amount_at(study->starved_us, row);
        if (set->frame_us[row] > study->load.pacing.hitch_us) {
            facts.hitches[causes_blame(study, row).cause]++;
        }
    }
    subject of = {.facts = &facts};
    add_study_rows(measured, &of);
    for (size_t i = 0; i < COUNT_OF(WORD_METRICS); i++) {
        const word_definition *row = &WORD_METRICS[i];
        double index = row->measure(&of, 0);
        value shown = !is_known(index)         ? value_unknown()
                      : row->word == flag_word ? value_flag(index > 0)
                                               : value_text(row->word((int)index));
        APPEND(measured->items, measured->count, (metric){alloc_text(row->name), shown});
    }
}

metrics metrics_of_frames(const frames *set, double budget_us, bool studied) {
    summary total = {0};
    summary_add(&total, set);
    metrics measured = metrics_measure(&total, budget_us);
    summary_free(&total);
    if (studied && set->count > 0) {
        causes study = causes_study(set, budget_us);
        add_study(&measured, &study);
        causes_free(&study);
    }
    return measured;
}

/* Every name that `typed` could be meant for, with what stands between its first and last dots as
 * the name of a phase, track or counter. Those of a study start at `first_studied`. */
static metrics candidates_for(const char *typed, size_t *first_studied) {
    metrics all = metrics_measure(&(summary){0}, 1);
    const char *first = strchr(typed, '.'), *last = strrchr(typed, '.');
    const char *start = first ? first + 1 : typed;
    char *name = text_import(start, last > first ? (size_t)(last - start) : strlen(start));
    for (series_type type = 0; name[0] && series_type_is_named(type); type++) {
        add_series(&all, type, name, NULL);
    }
    free(name);
    *first_studied = all.count;
    add_study_rows(&all, NULL);
    return all;
}

bool metric_traits_of(const char *name, metric_traits *traits, fault *error) {
    suggestion nearest = {.typed = name};
    for (size_t i = 0; i < COUNT_OF(WORD_METRICS); i++) {
        if (strcmp(WORD_METRICS[i].name, name) == 0) {
            *traits = (metric_traits){.needs_study = true, .word = WORD_METRICS[i].word};
            return true;
        }
        suggestion_offer(&nearest, WORD_METRICS[i].name);
    }
    size_t first_studied;
    metrics all = candidates_for(name, &first_studied);
    const metric *found = metrics_find(&all, name);
    bool is_metric = found != NULL;
    if (found) {
        *traits = (metric_traits){found->value.unit, found >= all.items + first_studied, NULL};
    } else {
        for (size_t i = 0; i < all.count; i++) {
            suggestion_offer(&nearest, all.items[i].name);
        }
        fail(error, FAULT_USAGE, "there is no metric %s.%s 'stats SOURCE --all' lists them.",
             quote(name).text, suggestion_phrase(&nearest, "").text);
    }
    metrics_free(&all);
    return is_metric;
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
