/* The bar that a run must meet before a gate may pass on it. */
#ifndef FRAMEWATCH_DATA_BAR_H
#define FRAMEWATCH_DATA_BAR_H

#include "query.h"

typedef struct {
    int64_t least_frames;
    bool allows_incomplete;
} data_bar;

bool data_bar_read(const invocation *call, data_bar *bar, fault *error);

/* After the scan or load: appends a sentence on why the run falls short, if it does. */
bool data_bar_finds_flaw(const data_bar *bar, const query *run, buffer *why);

#endif
