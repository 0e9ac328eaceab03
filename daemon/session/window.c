#include "window.h"

#include "metrics.h"

bool window_check_names(const frames *window, const frames *arriving, fault *error) {
    static const size_t LIMITS[] = {[SERIES_PHASE] = WIRE_MAX_PHASES,
                                    [SERIES_TRACK] = WIRE_MAX_TRACKS,
                                    [SERIES_COUNTER] = WIRE_MAX_COUNTERS};
    size_t counts[SERIES_TYPE_COUNT] = {0};
    for (size_t i = 0; i < window->series_count; i++) {
        counts[window->series[i].type]++;
    }
    for (size_t i = 0; i < arriving->series_count; i++) {
        const series *column = &arriving->series[i];
        if (series_type_is_named(column->type) &&
            !frames_find(window, column->type, column->name) &&
            ++counts[column->type] > LIMITS[column->type]) {
            return fail(error, FAULT_LIMIT, "the %s %s is past the limit of %zu in a session",
                        series_type_name(column->type), quote(column->name).text,
                        LIMITS[column->type]);
        }
    }
    return true;
}

/* Makes room first, so that the window never holds more than `size` rows. */
static void add_range(frames *window, size_t size, const frames *arrived, frame_range range) {
    size_t first = frames_row_of(arrived, range.first), end = frames_row_of(arrived, range.end);
    if (first >= end) {
        return;
    }
    size_t count = end - first < size ? end - first : size;
    frames_keep_last(window, size - count);
    frames_append_rows(window, arrived, (frame_range){arrived->number[end - count], range.end});
}

void window_add(frames *window, size_t size, const frames *arrived, int64_t first) {
    /* Names count towards the limits even if they were only used while loading. */
    for (size_t i = 0; i < arrived->series_count; i++) {
        frames_ensure_series(window, arrived->series[i].type, arrived->series[i].name);
    }
    for (size_t i = 0; i < arrived->section_count; i++) {
        const section *part = &arrived->sections[i];
        if (part->loading && part->range.end > first) {
            add_range(window, size, arrived, (frame_range){first, part->range.first});
            first = part->range.end;
        }
    }
    add_range(window, size, arrived, (frame_range){first, INT64_MAX});
}

void window_prepare(frames *set, const source_info *info) {
    frames_prune(set);
    for (size_t i = 0; i < set->series_count; i++) {
        series *column = &set->series[i];
        column->role = source_info_role(info, column->type, column->name);
    }
}

void window_copy(const frames *window, const source_info *info, frames *copy) {
    frames_append_rows(copy, window, ALL_FRAMES);
    window_prepare(copy, info);
}

double window_budget_us(const source_info *info) {
    return 1e6 / source_info_target_fps(info);
}

static int64_t latest_heap_bytes(const frames *window) {
    const double *heap = frames_values(window, SERIES_HEAP);
    for (size_t row = window->count; heap && row-- > 0;) {
        if (is_known(heap[row])) {
            return (int64_t)heap[row];
        }
    }
    return -1;
}

wire_hud window_hud(const frames *window) {
    if (window->count == 0) {
        return (wire_hud){.heap_bytes = -1};
    }
    distribution frame_us = {0};
    distribution_add(&frame_us, window->frame_us, window->count);
    wire_hud hud = {.frames = frame_us.count,
                    .fps = frame_us.sum > 0 ? frames_per_second(&frame_us) : 0,
                    .mean_us = llround(distribution_mean(&frame_us)),
                    .p50_us = (int64_t)distribution_percentile(&frame_us, 50),
                    .p95_us = (int64_t)distribution_percentile(&frame_us, 95),
                    .p99_us = (int64_t)distribution_percentile(&frame_us, 99),
                    .max_us = (int64_t)distribution_percentile(&frame_us, 100),
                    .heap_bytes = latest_heap_bytes(window)};
    distribution_free(&frame_us);
    return hud;
}
