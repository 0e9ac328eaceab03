/* The functions that grew, as part of a comparison. */
#ifndef FRAMEWATCH_GROWN_FUNCTIONS_H
#define FRAMEWATCH_GROWN_FUNCTIONS_H

#include "compare_result.h"

/* Adds `functions` for one pair. `is_shown` puts them in text too. */
void grown_functions_describe(const compare_result *self, size_t pair, bool is_shown, report *out);

#endif
