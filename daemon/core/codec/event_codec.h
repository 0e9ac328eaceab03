/* A block's events as bytes. docs/storage.md gives both layouts. */
#ifndef FRAMEWATCH_EVENT_CODEC_H
#define FRAMEWATCH_EVENT_CODEC_H

#include "frames.h"
#include "varint.h"

/* The events of one kind, with every field. Decoding adds them to the set, and fails the cursor if
 * they break a rule of event.h. */
void events_encode(const event_list *list, buffer *out);
void events_decode(cursor *in, event_kind kind, frames *set);

/* Version 1 has the markers, the sections and the gaps, and room for nothing else. */
void events_encode_v1(const frames *set, buffer *out);
void events_decode_v1(cursor *in, frames *set);

#endif
