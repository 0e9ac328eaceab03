/* Events: whatever belongs to some frames but is not a value of each, such as a marker, a section
 * or a gap. Every kind has the same fields, so trimming, appending, merging and the codec treat
 * them alike. To add a kind, add a row to EACH_EVENT_KIND, then make and read the events. */
#ifndef FRAMEWATCH_EVENT_H
#define FRAMEWATCH_EVENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The frames numbered from `first` up to, but not including, `end`. */
typedef struct {
    int64_t first;
    int64_t end;
} frame_range;

#define ALL_FRAMES ((frame_range){0, INT64_MAX})

/* Empty, with `first` at or past `end`, if they do not meet. */
static inline frame_range range_overlap(frame_range a, frame_range b) {
    return (frame_range){a.first > b.first ? a.first : b.first, a.end < b.end ? a.end : b.end};
}

typedef enum {
    /* It belongs to one frame, which may have several, and may be the unfinished one. */
    ON_ONE_FRAME,
    /* It covers a range that no other of its kind touches. A copy of some frames cuts it to fit,
     * and neighbours that say the same are joined: "boss" on 10:20 and on 20:30 is one on 10:30. */
    OVER_A_RANGE,
} event_shape;

/* A kind's position is stored, so add to the end. */
#define EACH_EVENT_KIND(ROW)                                                                       \
    ROW(EVENT_MARKER, ON_ONE_FRAME)  /* its text */                                                \
    ROW(EVENT_SECTION, OVER_A_RANGE) /* its name, and one number: 1 if it is loading */            \
    ROW(EVENT_GAP, OVER_A_RANGE)     /* frames that the game dropped */                            \
    ROW(EVENT_SAMPLES, ON_ONE_FRAME) /* a frame's stack samples; see frame_samples.h */

#define EVENT_KIND_CONSTANT(kind, shape) kind,
typedef enum {
    EACH_EVENT_KIND(EVENT_KIND_CONSTANT) EVENT_KIND_COUNT
} event_kind;

enum {
    EVENT_NUMBERS = 4, /* it may be raised: a block says how many each event has */
};

/* A kind leaves the fields that it does not use at zero. */
typedef struct {
    frame_range range;
    const char *text; /* valid UTF-8; in a list, empty rather than null */
    int64_t numbers[EVENT_NUMBERS];
    const void *payload; /* bytes that only the kind's own reader understands, and must check */
    size_t payload_bytes;
} frame_event;

/* Events of one kind, in order of frame. It owns their texts and payloads. */
typedef struct {
    frame_event *items;
    size_t count;
} event_list;

/* The first frame on which another event may start. */
int64_t events_least_next(const event_list *list, event_kind kind);
/* Whether an event over `range` has the shape of its kind, and follows those in the list. */
bool events_can_add(const event_list *list, event_kind kind, frame_range range);
/* Adds a copy after the others. An event over no frames is left out. */
void events_add(event_list *list, event_kind kind, frame_event added);
/* Adds the part of `from` that lies in `range`. */
void events_append(event_list *to, const event_list *from, event_kind kind, frame_range range);
/* The index of the first event on frame `number` or later; `count` if there is none. */
size_t events_from(const event_list *list, int64_t number);
/* Leaves it empty. */
void events_free(event_list *list);

static inline bool section_is_loading(const frame_event *section) {
    return section->numbers[0] != 0;
}

#endif
