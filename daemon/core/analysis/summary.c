#include "summary.h"

#include "alloc.h"

#include <string.h>

/* PerfDog's limits: two and three frames of a film. */
static const double JANK_US = 2e6 / 24;
static const double BIG_JANK_US = 3e6 / 24;

static void count_janks(summary *total, const frames *block) {
    for (size_t row = 0; row < block->count; row++) {
        double frame_us = block->frame_us[row];
        if (block->number[row] != total->next_number) {
            total->unbroken = 0;
        }
        if (frame_us > JANK_US && total->unbroken >= JANK_HISTORY) {
            const double *recent = total->recent_us;
            bool doubled = frame_us > 2 * (recent[0] + recent[1] + recent[2]) / JANK_HISTORY;
            total->janks += doubled;
            total->big_janks += doubled && frame_us > BIG_JANK_US;
        }
        total->recent_us[total->unbroken++ % JANK_HISTORY] = frame_us;
        total->next_number = block->number[row] + 1;
    }
}

const series_summary *summary_find(const summary *total, series_type type, const char *name) {
    for (size_t i = 0; i < total->series_count; i++) {
        if (total->series[i].type == type && strcmp(total->series[i].name, name) == 0) {
            return &total->series[i];
        }
    }
    return NULL;
}

static series_summary *entry_for(summary *total, const series *column) {
    const series_summary *found = summary_find(total, column->type, column->name);
    if (found) {
        return &total->series[found - total->series];
    }
    total->series = alloc_grow(total->series, total->series_count, sizeof *total->series);
    size_t at = total->series_count++;
    for (; at > 0 && total->series[at - 1].type > column->type; at--) {
        total->series[at] = total->series[at - 1];
    }
    total->series[at] = (series_summary){.type = column->type,
                                         .role = column->role,
                                         .name = alloc_text(column->name),
                                         .highest = -INFINITY};
    return &total->series[at];
}

static void add_series(series_summary *entry, const double *values, size_t count) {
    for (size_t row = 0; row < count; row++) {
        if (is_known(values[row])) {
            entry->count++;
            entry->sum += values[row];
            entry->highest = values[row] > entry->highest ? values[row] : entry->highest;
            entry->last = values[row];
        }
    }
    if (series_type_is_duration(entry->type) || entry->type == SERIES_ALLOCS) {
        distribution_add(&entry->values, values, count);
    }
}

void summary_add(summary *total, const frames *block) {
    distribution_add(&total->frame_us, block->frame_us, block->count);
    count_janks(total, block);
    for (size_t i = 0; i < block->series_count; i++) {
        const series *column = &block->series[i];
        if (series_has_values(column, block->count)) {
            add_series(entry_for(total, column), column->values, block->count);
        }
    }
}

void summary_free(summary *total) {
    distribution_free(&total->frame_us);
    for (size_t i = 0; i < total->series_count; i++) {
        free(total->series[i].name);
        distribution_free(&total->series[i].values);
    }
    free(total->series);
    *total = (summary){0};
}
