#include "event.h"

#include "alloc.h"

#include <assert.h>
#include <string.h>

#define SHAPE(kind, shape) shape,
static const event_shape SHAPES[] = {EACH_EVENT_KIND(SHAPE)};

int64_t events_least_next(const event_list *list, event_kind kind) {
    frame_range last = list->count > 0 ? list->items[list->count - 1].range : (frame_range){0, 0};
    return SHAPES[kind] == ON_ONE_FRAME ? last.first : last.end;
}

bool events_can_add(const event_list *list, event_kind kind, frame_range range) {
    return range.first >= events_least_next(list, kind) && range.first < range.end &&
           (SHAPES[kind] == OVER_A_RANGE || range.end == range.first + 1);
}

static bool continues(const frame_event *last, const frame_event *next) {
    return last->range.end == next->range.first && strcmp(last->text, next->text) == 0 &&
           memcmp(last->numbers, next->numbers, sizeof last->numbers) == 0 &&
           last->payload_bytes == next->payload_bytes &&
           (last->payload_bytes == 0 ||
            memcmp(last->payload, next->payload, last->payload_bytes) == 0);
}

void events_add(event_list *list, event_kind kind, frame_event added) {
    if (added.range.first >= added.range.end) {
        return;
    }
    assert(events_can_add(list, kind, added.range));
    added.text = added.text ? added.text : "";
    frame_event *last = list->count > 0 ? &list->items[list->count - 1] : NULL;
    if (SHAPES[kind] == OVER_A_RANGE && last && continues(last, &added)) {
        last->range.end = added.range.end;
        return;
    }
    size_t bytes = added.payload_bytes;
    added.text = alloc_text(added.text);
    added.payload = bytes > 0 ? memcpy(alloc_resize(NULL, bytes, 1), added.payload, bytes) : NULL;
    APPEND(list->items, list->count, added);
}

void events_append(event_list *to, const event_list *from, event_kind kind, frame_range range) {
    for (size_t i = events_from(from, range.first);
         i < from->count && from->items[i].range.first < range.end; i++) {
        frame_event part = from->items[i];
        part.range = range_overlap(part.range, range);
        events_add(to, kind, part);
    }
}

size_t events_from(const event_list *list, int64_t number) {
    size_t low = 0, high = list->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (list->items[middle].range.end <= number) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

void events_free(event_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        free((void *)list->items[i].text);
        free((void *)list->items[i].payload);
    }
    free(list->items);
    *list = (event_list){0};
}
