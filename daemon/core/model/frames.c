#include "frames.h"

#include "alloc.h"

#include <string.h>

static void fill_unknown(double *values, size_t first, size_t end) {
    for (size_t row = first; row < end; row++) {
        values[row] = UNKNOWN;
    }
}

static void free_series(series *column) {
    free(column->name);
    free(column->values);
}

void frames_clear(frames *set) {
    for (size_t i = 0; i < set->marker_count; i++) {
        free(set->markers[i].text);
    }
    for (size_t i = 0; i < set->section_count; i++) {
        free(set->sections[i].name);
    }
    set->count = set->marker_count = set->section_count = set->gap_count = 0;
}

void frames_free(frames *set) {
    frames_clear(set);
    for (size_t i = 0; i < set->series_count; i++) {
        free_series(&set->series[i]);
    }
    free(set->number);
    free(set->start_us);
    free(set->frame_us);
    free(set->series);
    free(set->markers);
    free(set->sections);
    free(set->gaps);
    *set = (frames){0};
}

void frames_reserve(frames *set, size_t capacity) {
    if (capacity <= set->capacity) {
        return;
    }
    set->capacity = capacity;
    set->number = alloc_resize(set->number, capacity, sizeof *set->number);
    set->start_us = alloc_resize(set->start_us, capacity, sizeof *set->start_us);
    set->frame_us = alloc_resize(set->frame_us, capacity, sizeof *set->frame_us);
    for (size_t i = 0; i < set->series_count; i++) {
        series *column = &set->series[i];
        column->values = alloc_resize(column->values, capacity, sizeof *column->values);
    }
}

size_t frames_add_rows(frames *set, size_t count) {
    size_t first = set->count;
    set->count += count;
    if (set->count > set->capacity) {
        size_t grown = set->capacity + set->capacity / 2;
        frames_reserve(set, set->count > grown ? set->count : grown);
    }
    for (size_t i = 0; i < set->series_count; i++) {
        fill_unknown(set->series[i].values, first, set->count);
    }
    return first;
}

const series *frames_find(const frames *set, series_type type, const char *name) {
    for (size_t i = 0; i < set->series_count; i++) {
        if (set->series[i].type == type && strcmp(set->series[i].name, name) == 0) {
            return &set->series[i];
        }
    }
    return NULL;
}

const double *frames_values(const frames *set, series_type type) {
    const series *found = frames_find(set, type, "");
    return found ? found->values : NULL;
}

series *frames_ensure_series(frames *set, series_type type, const char *name) {
    const series *found = frames_find(set, type, name);
    if (found) {
        return &set->series[found - set->series];
    }
    set->series = alloc_grow(set->series, set->series_count, sizeof *set->series);
    size_t at = set->series_count++;
    for (; at > 0 && set->series[at - 1].type > type; at--) {
        set->series[at] = set->series[at - 1];
    }
    double *values = alloc_resize(NULL, set->capacity, sizeof *values);
    fill_unknown(values, 0, set->count);
    set->series[at] = (series){type, role_from_series_name(type, name), alloc_text(name), values};
    return &set->series[at];
}

void frames_add_marker(frames *set, int64_t frame, const char *text) {
    APPEND(set->markers, set->marker_count, (marker){frame, alloc_text(text)});
}

void frames_add_section(frames *set, frame_range range, const char *name, bool loading) {
    if (range.first >= range.end) {
        return;
    }
    section *last = set->section_count > 0 ? &set->sections[set->section_count - 1] : NULL;
    if (last && last->range.end == range.first && last->loading == loading &&
        strcmp(last->name, name) == 0) {
        last->range.end = range.end;
    } else {
        APPEND(set->sections, set->section_count, (section){range, alloc_text(name), loading});
    }
}

void frames_add_gap(frames *set, frame_range range) {
    if (range.first >= range.end) {
        return;
    }
    if (set->gap_count > 0 && set->gaps[set->gap_count - 1].end == range.first) {
        set->gaps[set->gap_count - 1].end = range.end;
    } else {
        APPEND(set->gaps, set->gap_count, range);
    }
}

/* The first of `count` rising numbers, `stride` bytes apart, that is `wanted` or more. */
static size_t first_at_least(const void *items, size_t offset, size_t stride, size_t count,
                             int64_t wanted) {
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (*(const int64_t *)((const char *)items + offset + middle * stride) < wanted) {
            low = middle + 1;
        } else {
            count = middle;
        }
    }
    return low;
}

size_t frames_row_of(const frames *set, int64_t number) {
    return first_at_least(set->number, 0, sizeof(int64_t), set->count, number);
}

size_t frames_row_at(const frames *set, int64_t time_us) {
    return first_at_least(set->start_us, 0, sizeof(int64_t), set->count, time_us);
}

size_t frames_marker_from(const frames *set, int64_t number) {
    return first_at_least(set->markers, offsetof(marker, frame), sizeof(marker), set->marker_count,
                          number);
}

static size_t section_from(const frames *set, int64_t number) {
    return first_at_least(set->sections, offsetof(section, range.end), sizeof(section),
                          set->section_count, number + 1);
}

static size_t gap_from(const frames *set, int64_t number) {
    return first_at_least(set->gaps, offsetof(frame_range, end), sizeof(frame_range),
                          set->gap_count, number + 1);
}

const section *frames_section_of(const frames *set, int64_t number) {
    size_t at = section_from(set, number);
    bool is_inside = at < set->section_count && set->sections[at].range.first <= number;
    return is_inside ? &set->sections[at] : NULL;
}

int64_t frames_dropped(const frames *set) {
    int64_t dropped = 0;
    for (size_t i = 0; i < set->gap_count; i++) {
        dropped += set->gaps[i].end - set->gaps[i].first;
    }
    return dropped;
}

static void append_lists(frames *to, const frames *from, frame_range range) {
    for (size_t i = frames_marker_from(from, range.first);
         i < from->marker_count && from->markers[i].frame < range.end; i++) {
        frames_add_marker(to, from->markers[i].frame, from->markers[i].text);
    }
    for (size_t i = section_from(from, range.first);
         i < from->section_count && from->sections[i].range.first < range.end; i++) {
        const section *part = &from->sections[i];
        frames_add_section(to, range_overlap(part->range, range), part->name, part->loading);
    }
    for (size_t i = gap_from(from, range.first);
         i < from->gap_count && from->gaps[i].first < range.end; i++) {
        frames_add_gap(to, range_overlap(from->gaps[i], range));
    }
}

void frames_append(frames *to, const frames *from, frame_range range) {
    if (range.first < range.end) {
        append_lists(to, from, range);
        frames_append_rows(to, from, range);
    }
}

void frames_append_rows(frames *to, const frames *from, frame_range range) {
    size_t first = frames_row_of(from, range.first), end = frames_row_of(from, range.end);
    if (first >= end) {
        return;
    }
    size_t count = end - first;
    size_t at = frames_add_rows(to, count);
    memcpy(to->number + at, from->number + first, count * sizeof *to->number);
    memcpy(to->start_us + at, from->start_us + first, count * sizeof *to->start_us);
    memcpy(to->frame_us + at, from->frame_us + first, count * sizeof *to->frame_us);
    for (size_t i = 0; i < from->series_count; i++) {
        const series *column = &from->series[i];
        series *copy = frames_ensure_series(to, column->type, column->name);
        copy->role = column->role;
        memcpy(copy->values + at, column->values + first, count * sizeof *copy->values);
    }
}

void frames_keep_last(frames *set, size_t count) {
    if (count >= set->count) {
        return;
    }
    size_t first = set->count - count;
    frames old_lists = {.markers = set->markers,
                        .marker_count = set->marker_count,
                        .sections = set->sections,
                        .section_count = set->section_count,
                        .gaps = set->gaps,
                        .gap_count = set->gap_count};
    set->markers = NULL, set->sections = NULL, set->gaps = NULL;
    set->marker_count = set->section_count = set->gap_count = 0;
    int64_t from = count > 0 ? set->number[first] : set->number[first - 1] + 1;
    append_lists(set, &old_lists, (frame_range){from, INT64_MAX});
    frames_free(&old_lists);

    set->count = count;
    memmove(set->number, set->number + first, count * sizeof *set->number);
    memmove(set->start_us, set->start_us + first, count * sizeof *set->start_us);
    memmove(set->frame_us, set->frame_us + first, count * sizeof *set->frame_us);
    for (size_t i = 0; i < set->series_count; i++) {
        double *values = set->series[i].values;
        memmove(values, values + first, count * sizeof *values);
    }
}

void frames_prune(frames *set) {
    size_t kept = 0;
    for (size_t i = 0; i < set->series_count; i++) {
        if (series_has_values(&set->series[i], set->count)) {
            set->series[kept++] = set->series[i];
        } else {
            free_series(&set->series[i]);
        }
    }
    set->series_count = kept;
}

static void widen(frame_range *span, int64_t first, int64_t end) {
    span->first = first < span->first ? first : span->first;
    span->end = end > span->end ? end : span->end;
}

frame_range frames_span(const frames *set) {
    frame_range span = {INT64_MAX, 0};
    if (set->count > 0) {
        widen(&span, set->number[0], set->number[set->count - 1] + 1);
    }
    if (set->gap_count > 0) {
        widen(&span, set->gaps[0].first, set->gaps[set->gap_count - 1].end);
    }
    return span.first < span.end ? span : (frame_range){0, 0};
}

int64_t frames_end_us(const frames *set) {
    return set->count > 0 ? set->start_us[set->count - 1] + (int64_t)set->frame_us[set->count - 1]
                          : 0;
}
