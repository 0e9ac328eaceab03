/* msgpack-c allocates whatever a header claims, so a message is walked once before it gets there.
 */
#ifndef FRAMEWATCH_WIRE_SHAPE_H
#define FRAMEWATCH_WIRE_SHAPE_H

#include "wire.h"

/* True if the bytes are exactly one value, nested within the limit, whose counts are all real. */
bool wire_check_shape(const void *bytes, size_t length, wire_fault *error);

#endif
