#include "event_codec.h"

#include <stdlib.h>

void events_encode(const event_list *list, buffer *out) {
    varint_add(out, list->count);
    for (size_t i = 0; i < list->count; i++) {
        const frame_event *one = &list->items[i];
        size_t numbers = EVENT_NUMBERS;
        while (numbers > 0 && one->numbers[numbers - 1] == 0) {
            numbers--;
        }
        varint_add(out, (uint64_t)one->range.first);
        varint_add(out, (uint64_t)(one->range.end - one->range.first));
        varint_add_text(out, one->text);
        varint_add(out, numbers);
        for (size_t n = 0; n < numbers; n++) {
            varint_add(out, zigzag(one->numbers[n]));
        }
        varint_add_bytes(out, one->payload, one->payload_bytes);
    }
}

static frame_range read_range(cursor *in, bool has_length) {
    uint64_t first = cursor_at_most(in, LARGEST_EXACT - 1);
    uint64_t length = has_length ? cursor_at_most(in, LARGEST_EXACT - first) : 1;
    return (frame_range){(int64_t)first, (int64_t)(first + length)};
}

/* Takes over the text. */
static void add_if_valid(cursor *in, frames *set, event_kind kind, frame_event read) {
    in->failed |= !events_can_add(&set->events[kind], kind, read.range);
    if (!in->failed) {
        frames_add_event(set, kind, read);
    }
    free((void *)read.text);
}

void events_decode(cursor *in, event_kind kind, frames *set) {
    for (uint64_t left = cursor_varint(in); left > 0 && !in->failed; left--) {
        frame_event read = {.range = read_range(in, true)};
        read.text = cursor_text(in);
        uint64_t numbers = cursor_varint(in);
        for (uint64_t n = 0; n < numbers && !in->failed; n++) {
            int64_t number = unzigzag(cursor_varint(in));
            if (n < EVENT_NUMBERS) {
                read.numbers[n] = number;
            }
        }
        cursor payload = cursor_bytes(in);
        read.payload = payload.at;
        read.payload_bytes = cursor_left(&payload);
        add_if_valid(in, set, kind, read);
    }
}

void events_encode_v1(const frames *set, buffer *out) {
    for (event_kind kind = EVENT_MARKER; kind <= EVENT_GAP; kind++) {
        varint_add(out, set->events[kind].count);
        for (size_t i = 0; i < set->events[kind].count; i++) {
            const frame_event *one = &set->events[kind].items[i];
            varint_add(out, (uint64_t)one->range.first);
            if (kind != EVENT_MARKER) {
                varint_add(out, (uint64_t)(one->range.end - one->range.first));
            }
            if (kind == EVENT_SECTION) {
                varint_add(out, section_is_loading(one));
            }
            if (kind != EVENT_GAP) {
                varint_add_text(out, one->text);
            }
        }
    }
}

void events_decode_v1(cursor *in, frames *set) {
    for (event_kind kind = EVENT_MARKER; kind <= EVENT_GAP; kind++) {
        for (uint64_t left = cursor_varint(in); left > 0 && !in->failed; left--) {
            frame_event read = {.range = read_range(in, kind != EVENT_MARKER)};
            read.numbers[0] = kind == EVENT_SECTION && cursor_at_most(in, 1);
            read.text = kind != EVENT_GAP ? cursor_text(in) : NULL;
            add_if_valid(in, set, kind, read);
        }
    }
}
