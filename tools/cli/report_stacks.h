/* The flame graphs that a report holds for one source. */
#ifndef FRAMEWATCH_REPORT_STACKS_H
#define FRAMEWATCH_REPORT_STACKS_H

#include "buffer.h"
#include "command.h"

/* Adds a JSON object with the trees of `stacks --finding K` and of `stacks --frame N`, under the
 * keys "finding K" and "frame N". The findings come first, and then up to `most_hitches`, longest
 * first. A tree that would pass `most_bytes` is left out. */
bool report_add_stacks(const invocation *call, catalog *sources, size_t most_hitches,
                       size_t most_bytes, buffer *json, fault *error);

#endif
