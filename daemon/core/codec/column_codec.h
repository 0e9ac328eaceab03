/* One column of a block: its unknown runs, then its known values in the cheapest of a few forms. */
#ifndef FRAMEWATCH_COLUMN_CODEC_H
#define FRAMEWATCH_COLUMN_CODEC_H

#include "varint.h"

/* `thorough` spends time on choosing a form that compresses well. */
void column_encode(const double *values, size_t count, bool thorough, buffer *out);
/* Gives only finite values and unknown ones. */
void column_decode(cursor *in, double *values, size_t count);

#endif
