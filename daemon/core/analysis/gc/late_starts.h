/* Collections that run between the game's callbacks, as in a browser. They are in no frame's busy
 * time, and show only as a wait that makes the next frame start late. */
#ifndef FRAMEWATCH_LATE_STARTS_H
#define FRAMEWATCH_LATE_STARTS_H

#include "collections.h"

/* How much longer than those around it a slow frame waited outside every phase, or 0 if that is not
 * why it was slow. */
double late_start_us(const workload *load, size_t row);

/* If late starts go with the inferred collections by more than chance, moves each collection to its
 * own, and returns true. The heap's figure may be `sample_rows` frames old. */
bool late_starts_match(const workload *load, size_t sample_rows, collections *found);

#endif
