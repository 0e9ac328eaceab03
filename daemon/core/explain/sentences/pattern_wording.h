/* The pattern of a range in words, with the figures that show it. */
#ifndef FRAMEWATCH_PATTERN_WORDING_H
#define FRAMEWATCH_PATTERN_WORDING_H

#include "buffer.h"
#include "workload.h"

/* Start-up is left out, as it is of the pattern. */
void pattern_say(const workload *load, buffer *out);

#endif
