#include "run_group.h"

#include "alloc.h"

#include <string.h>

/* A thread or GPU with less of the frame than this is far from setting the pace. */
static const double GATING_TRACK_SHARE = 0.1;

typedef enum {
    COLUMN_NAMED, /* whichever the start of the name says; the frame time if it says none */
    COLUMN_HITCHES,
    COLUMN_COLLECTIONS,
    COLUMN_PAUSE,
} column_kind;

/* How to resample each metric of metrics.c that can be compared, by the last part of its name. */
typedef struct {
    const char *ending;
    const char *label;
    statistic statistic;
    column_kind column;
} recipe;

static const recipe RECIPES[] = {
    {"fps", "FPS", {STATISTIC_MEAN, 0, 1e6, true}, COLUMN_NAMED},
    {"low1_fps", "1% low FPS", {STATISTIC_HIGHEST, 100, 1e6, true}, COLUMN_NAMED},
    {"low01_fps", "0.1% low FPS", {STATISTIC_HIGHEST, 1000, 1e6, true}, COLUMN_NAMED},
    {"mean_ms", "mean", {STATISTIC_MEAN, 0, 1e-3, false}, COLUMN_NAMED},
    {"p50_ms", "P50", {STATISTIC_PERCENTILE, 50, 1e-3, false}, COLUMN_NAMED},
    {"p95_ms", "P95", {STATISTIC_PERCENTILE, 95, 1e-3, false}, COLUMN_NAMED},
    {"p99_ms", "P99", {STATISTIC_PERCENTILE, 99, 1e-3, false}, COLUMN_NAMED},
    {"max_ms", "max", {STATISTIC_PERCENTILE, 100, 1e-3, false}, COLUMN_NAMED},
    {"mean", "mean", {STATISTIC_MEAN, 0, 1, false}, COLUMN_NAMED},
    {"p50", "P50", {STATISTIC_PERCENTILE, 50, 1, false}, COLUMN_NAMED},
    {"p95", "P95", {STATISTIC_PERCENTILE, 95, 1, false}, COLUMN_NAMED},
    {"p99", "P99", {STATISTIC_PERCENTILE, 99, 1, false}, COLUMN_NAMED},
    {"max", "max", {STATISTIC_PERCENTILE, 100, 1, false}, COLUMN_NAMED},
    {"mean_bytes", "mean", {STATISTIC_MEAN, 0, 1, false}, COLUMN_NAMED},
    {"max_bytes", "max", {STATISTIC_PERCENTILE, 100, 1, false}, COLUMN_NAMED},
    {"hitches_per_min", "hitches/min", {STATISTIC_RATE, 0, 60e6, false}, COLUMN_HITCHES},
    {"collections_per_min",
     "collections/min",
     {STATISTIC_RATE, 0, 60e6, false},
     COLUMN_COLLECTIONS},
    {"pause_per_frame_ms", "GC time", {STATISTIC_MEAN, 0, 1e-3, false}, COLUMN_PAUSE},
};

static const recipe *recipe_for(const char *name) {
    const char *dot = strrchr(name, '.');
    for (size_t i = 0; i < COUNT_OF(RECIPES); i++) {
        if (strcmp(RECIPES[i].ending, dot ? dot + 1 : name) == 0) {
            return &RECIPES[i];
        }
    }
    return NULL;
}

bool gate_add(gate *self, const char *name, fault *error) {
    metric_traits traits;
    if (!metric_traits_of(name, &traits, error)) {
        return false;
    }
    if (!recipe_for(name)) {
        return fail(error, FAULT_USAGE,
                    "%s cannot be compared, but 'check' takes it. Choose FPS, a low, a mean, a "
                    "percentile, a maximum, hitches_per_min, collections_per_min or "
                    "pause_per_frame_ms",
                    quote(name).text);
    }
    APPEND(self->names, self->count, alloc_text(name));
    return true;
}

void gate_free(gate *self) {
    for (size_t i = 0; i < self->count; i++) {
        free(self->names[i]);
    }
    free(self->names);
    *self = (gate){0};
}

const figure *run_group_find(const run_group *self, const char *name) {
    for (size_t i = 0; i < self->figure_count; i++) {
        if (strcmp(self->figures[i].name, name) == 0) {
            return &self->figures[i];
        }
    }
    return NULL;
}

typedef struct {
    run_group *group;
    const frames *set;
    const gate *chosen;
    const block_draws *draws;
} adding;

/* A column of a run, and which of its figures are usually shown and usually gate. */
typedef struct {
    const double *values; /* or null */
    column_kind kind;
    topic topic;
    const char *prefix; /* of its metrics' names */
    const char *title;  /* in their labels */
    const char *shown;  /* endings, each between spaces */
    const char *gating;
} subject;

static bool has_ending(const char *endings, const recipe *how) {
    return endings && strstr(endings, phrase_of(" %s ", how->ending).text);
}

static bool gate_has(const gate *self, const char *name) {
    for (size_t i = 0; i < self->count; i++) {
        if (strcmp(self->names[i], name) == 0) {
            return true;
        }
    }
    return false;
}

static figure *figure_for(run_group *group, const char *name, const subject *of,
                          const recipe *how) {
    const figure *found = run_group_find(group, name);
    if (found) {
        return &group->figures[found - group->figures];
    }
    metric_traits traits;
    metric_traits_of(name, &traits, &(fault){0});
    bool is_plain_mean = of->title[0] && how->statistic.kind == STATISTIC_MEAN;
    APPEND(
        group->figures, group->figure_count,
        (figure){.name = alloc_text(name),
                 .label = phrase_of("%s%s%s", of->title, of->title[0] && !is_plain_mean ? " " : "",
                                    is_plain_mean ? "" : how->label),
                 .unit = traits.unit,
                 .topic = of->topic,
                 .higher_is_better = how->statistic.inverted || of->topic == TOPIC_WAITING,
                 .total = alloc_zeroed(1, sizeof(estimate))});
    return &group->figures[group->figure_count - 1];
}

static void add_estimate(figure *to, const estimate *run) {
    APPEND(to->values, to->run_count, run->value);
    to->total->value += run->value;
    for (size_t cut = 0; cut < CUTS; cut++) {
        for (size_t i = 0; i < REPLICATES; i++) {
            to->total->errors[cut][i] += run->errors[cut][i];
        }
    }
}

/* Spreading a long pause over more frames, as an incremental collector does, raises these. */
static const char YIELDING_ENDINGS[] = " p95_ms p99_ms ";

static void add_subject(const adding *run, subject of) {
    sample column = {.values = of.values, .frame_us = run->set->frame_us, .count = run->set->count};
    estimate *found = alloc_zeroed(1, sizeof *found);
    for (const recipe *how = RECIPES; of.values && how < RECIPES + COUNT_OF(RECIPES); how++) {
        buffer name = {0};
        buffer_printf(&name, "%s%s", of.prefix, how->ending);
        bool gates =
            run->chosen->count > 0 ? gate_has(run->chosen, name.bytes) : has_ending(of.gating, how);
        if (how->column == of.kind &&
            (gates || has_ending(of.shown, how) || has_ending(of.gating, how))) {
            resample(&column, how->statistic, run->draws, found);
            if (is_known(found->value)) {
                figure *to = figure_for(run->group, name.bytes, &of, how);
                to->gates |= gates;
                to->yields = run->chosen->count == 0 && has_ending(YIELDING_ENDINGS, how);
                add_estimate(to, found);
            }
        }
        buffer_free(&name);
    }
    free(found);
    sample_free(&column);
}

static double sum_of(const double *values, size_t count) {
    double sum = 0;
    for (size_t row = 0; row < count; row++) {
        sum += amount_at(values, row);
    }
    return sum;
}

/* Vsync hides work from the frame times, so work gates too. The median stays sharp where spikes
 * blur the mean. */
static const char WORK_ENDINGS[] = " mean_ms p50_ms ";

/* A phase does not gate, since work may move between phases at no cost to the player. */
static void add_series(const adding *run, const series *column, double total_us) {
    char *prefix = series_metric_name(column->type, column->name, "");
    bool is_track = column->type == SERIES_TRACK;
    const char *name = column->type == SERIES_ALLOCS ? "allocations"
                       : column->name[0]             ? column->name
                                                     : series_type_name(column->type);
    phrase title = phrase_of("%s%s", name, is_track ? " track" : "");
    subject of = {column->values, COLUMN_NAMED, TOPIC_AMOUNT, prefix, title.text, NULL, NULL};
    if (column->type == SERIES_PHASE || is_track) {
        of.topic = column->role == ROLE_IDLE ? TOPIC_WAITING : is_track ? TOPIC_TRACK : TOPIC_PHASE;
        of.shown = " mean_ms ";
        bool sets_pace = of.topic == TOPIC_TRACK &&
                         sum_of(column->values, run->set->count) >= GATING_TRACK_SHARE * total_us;
        of.gating = sets_pace ? of.shown : NULL;
    } else if (column->type == SERIES_BUSY) {
        of.topic = TOPIC_WORK;
        of.gating = WORK_ENDINGS;
    } else if (column->type == SERIES_ALLOCS ||
               (column->type == SERIES_COUNTER && column->role != ROLE_OTHER)) {
        /* Only of a counter with a role is it known that more is worse. */
        of.shown = " mean ";
    }
    add_subject(run, of);
    free(prefix);
}

static void add_study(const adding *run, const causes *study) {
    const frames *set = run->set;
    const collections *found = &study->collections;
    double *events = alloc_zeroed(set->count, sizeof *events);
    for (size_t i = 0; i < found->count; i++) {
        events[found->items[i].row]++;
    }
    add_subject(run, (subject){found->known ? events : NULL, COLUMN_COLLECTIONS, TOPIC_COLLECTIONS,
                               "", "", " collections_per_min ", NULL});
    add_subject(run, (subject){found->known || found->reported_pause_us ? study->pause_us : NULL,
                               COLUMN_PAUSE, TOPIC_PAUSE, "", "", " pause_per_frame_ms ", NULL});
    for (size_t row = 0; row < set->count; row++) {
        events[row] = set->frame_us[row] > study->load.pacing.hitch_us;
        if (events[row] > 0) {
            run->group->hitches[causes_blame(study, row).cause]++;
        }
    }
    add_subject(
        run, (subject){events, COLUMN_HITCHES, TOPIC_HITCHES, "", "", NULL, " hitches_per_min "});
    free(events);
}

void run_group_add(run_group *self, const frames *run, double budget_us, const gate *chosen,
                   const block_draws *draws) {
    if (run->count == 0) {
        return;
    }
    adding state = {self, run, chosen, draws};
    double total_us = sum_of(run->frame_us, run->count);
    self->run_count++;
    self->frame_count += run->count;
    self->total_us += total_us;
    add_subject(&state, (subject){run->frame_us, COLUMN_NAMED, TOPIC_FRAMES, "", "",
                                  " mean_ms max_ms ", " fps p50_ms p95_ms p99_ms low1_fps "});
    /* Measured beside busy time too, since the other side may have only this. */
    double *work_us = frames_work_us(run);
    add_subject(&state, (subject){work_us, COLUMN_NAMED, TOPIC_WORK, "work.", "work", WORK_ENDINGS,
                                  frames_values(run, SERIES_BUSY) ? NULL : WORK_ENDINGS});
    free(work_us);
    for (size_t i = 0; i < run->series_count; i++) {
        add_series(&state, &run->series[i], total_us);
    }
    causes study = causes_study(run, budget_us);
    add_study(&state, &study);
    causes_free(&study);
}

void run_group_free(run_group *self) {
    for (size_t i = 0; i < self->figure_count; i++) {
        free(self->figures[i].name);
        free(self->figures[i].values);
        free(self->figures[i].total);
    }
    free(self->figures);
    *self = (run_group){0};
}
