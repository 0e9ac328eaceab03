/* Sentences on memory, which `memory` and `diagnose` share. Each is appended to `out`. */
#ifndef FRAMEWATCH_MEMORY_WORDING_H
#define FRAMEWATCH_MEMORY_WORDING_H

#include "heap_floor.h"
#include "memory_use.h"
#include "value.h"

/* Their count, period, yield and cost. There must be at least one. */
void memory_say_collections(const causes *study, const memory_use *use, buffer *out);
/* Nothing, where the game counts no allocations. */
void memory_say_allocations(const memory_use *use, buffer *out);
void memory_say_floor(const causes *study, const heap_floor *floor, buffer *out);

#endif
