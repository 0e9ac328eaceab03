/* The stack samples' part of a batch's encoding. */
#ifndef FRAMEWATCH_ENCODE_STACKS_H
#define FRAMEWATCH_ENCODE_STACKS_H

#include "wire_write.h"

/* Adds nothing if no frame was sampled. */
void wire_put_stacks(wire_map *map, const wire_stacks *stacks);

#endif
