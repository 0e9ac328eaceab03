/* `sessions --by build,device`: a row for each group. Groups that differ only in the first tag form
 * a lane, in the order of the survey, and each is set against the one before it in its lane. */
#include "session_survey.h"

#include "alloc.h"
#include "comparison.h"
#include "tag_wording.h"

#include <string.h>

typedef struct {
    double sum, lowest, highest;
    size_t count;
    unit unit;
} spread;

typedef struct {
    buffer name, lane;
    const source_info *first;
    int64_t runs;
    spread *spreads; /* one for each metric */
} group;

typedef struct {
    group *items; /* lane after lane */
    size_t count;
} groups;

static bool in_one_lane(const group *a, const group *b) {
    return strcmp(buffer_text(&a->lane), buffer_text(&b->lane)) == 0;
}

static group *group_for(groups *all, const source_info *info, words by, size_t metric_count) {
    group made = {.first = info};
    tags_name_group(info, by, &made.name);
    tags_name_group(info, (words){.items = by.items + 1, .count = by.count - 1}, &made.lane);
    size_t at = all->count;
    for (size_t i = 0; i < all->count; i++) {
        if (strcmp(all->items[i].name.bytes, made.name.bytes) == 0) {
            buffer_free(&made.name);
            buffer_free(&made.lane);
            return &all->items[i];
        }
        at = in_one_lane(&all->items[i], &made) ? i + 1 : at;
    }
    made.spreads = alloc_zeroed(metric_count, sizeof *made.spreads);
    all->items = alloc_grow(all->items, all->count, sizeof made);
    memmove(all->items + at + 1, all->items + at, (all->count++ - at) * sizeof made);
    all->items[at] = made;
    return &all->items[at];
}

static void add_value(spread *to, value one) {
    if (one.kind == VALUE_NUMBER) {
        *to = (spread){to->sum + one.number, to->count ? fmin(to->lowest, one.number) : one.number,
                       to->count ? fmax(to->highest, one.number) : one.number, to->count + 1,
                       one.unit};
    }
}

static value mean_value(const spread *of) {
    return value_number(of->sum / (double)of->count, of->unit);
}

static double change_from(const spread *before, const spread *after) {
    return mean_value(after).number / mean_value(before).number - 1;
}

/* By how much every run is worse than every run before; 0 if they overlap. */
static double worsening(const spread *before, const spread *after) {
    if (before->count == 0 || after->count == 0) {
        return 0;
    }
    bool is_apart =
        after->unit == UNIT_FPS ? after->highest < before->lowest : after->lowest > before->highest;
    return is_apart ? fabs(change_from(before, after)) : 0;
}

/* Of the first metric. Null if no step is over the threshold. */
static const group *worst_step(const groups *all) {
    const group *worst = NULL;
    double most = DEFAULT_THRESHOLD;
    for (size_t i = 1; i < all->count; i++) {
        const group *before = &all->items[i - 1], *after = &all->items[i];
        if (in_one_lane(before, after) && worsening(before->spreads, after->spreads) > most) {
            most = worsening(before->spreads, after->spreads);
            worst = after;
        }
    }
    return worst;
}

static table *start_table(const survey *self, const char *heading, report *out) {
    const table_column fixed[] = {{"name", NULL},
                                  {NULL, heading},
                                  {"runs", "runs"},
                                  {self->metrics.items[0], self->metrics.items[0]},
                                  {"lowest", "lowest"},
                                  {"highest", "highest"},
                                  {"relative_change", "change"}};
    size_t count = COUNT_OF(fixed);
    table_column *columns = alloc_zeroed(count + self->metrics.count, sizeof *columns);
    memcpy(columns, fixed, sizeof fixed);
    for (size_t i = 1; i < self->metrics.count; i++) {
        columns[count++] = (table_column){self->metrics.items[i], self->metrics.items[i]};
    }
    table *rows = report_table(out, "groups", "", columns, count);
    free(columns);
    return rows;
}

static void add_row(table *rows, const group *one, const group *before, words by) {
    const spread *first = one->spreads;
    buffer label = {0};
    tags_label_group(one->first, by, &label);
    const value fixed[] = {
        value_text(one->name.bytes),
        value_text(label.bytes),
        value_count(one->runs),
        mean_value(first),
        value_number(first->count ? first->lowest : UNKNOWN, first->unit),
        value_number(first->count ? first->highest : UNKNOWN, first->unit),
        value_number(before ? change_from(before->spreads, first) : UNKNOWN, UNIT_CHANGE)};
    value *cells = memcpy(alloc_zeroed(rows->column_count, sizeof *cells), fixed, sizeof fixed);
    for (size_t i = COUNT_OF(fixed); i < rows->column_count; i++) {
        cells[i] = mean_value(&one->spreads[i - COUNT_OF(fixed) + 1]);
    }
    table_add_row(rows, cells);
    free(cells);
    buffer_free(&label);
}

/* What keeps a name such as branch=fix/lag from being read as a file. */
static const char *prefix_for(const group *one) {
    return source_name_is_file(one->name.bytes) ? "tags:" : "";
}

void survey_show_groups(const survey *self, const invocation *call, report *out) {
    words by = invocation_list(call, "by");
    groups all = {0};
    for (size_t row = 0; row < self->row_count; row++) {
        group *into = group_for(&all, self->rows[row].info, by, self->metrics.count);
        into->runs++;
        for (size_t i = 0; i < self->metrics.count; i++) {
            add_value(&into->spreads[i], self->rows[row].values[i]);
        }
    }
    table *rows = start_table(self, invocation_flag(call, "by"), out);
    for (size_t i = 0; i < all.count; i++) {
        const group *one = &all.items[i];
        add_row(rows, one, i > 0 && in_one_lane(one - 1, one) ? one - 1 : NULL, by);
    }
    const group *worst = worst_step(&all);
    report_field(out, "worst_step", NULL, value_text(worst ? worst->name.bytes : NULL));
    if (worst) {
        report_break(out);
        report_say(out, NULL, "",
                   "%s worsened most at %s, from %s to %s. To test it: compare %s%s %s%s",
                   self->metrics.items[0], worst->name.bytes,
                   value_phrase(mean_value(worst[-1].spreads)).text,
                   value_phrase(mean_value(worst->spreads)).text, prefix_for(&worst[-1]),
                   worst[-1].name.bytes, prefix_for(worst), worst->name.bytes);
    }
    for (size_t i = 0; i < all.count; i++) {
        buffer_free(&all.items[i].name);
        buffer_free(&all.items[i].lane);
        free(all.items[i].spreads);
    }
    free(all.items);
    words_free(&by);
}
