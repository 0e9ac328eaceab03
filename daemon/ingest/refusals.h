/* The peers that were turned away lately, and why, for the log and for `status`. Any thread may
 * call. Neither grows, however many come. */
#ifndef FRAMEWATCH_REFUSALS_H
#define FRAMEWATCH_REFUSALS_H

#include "report.h"

typedef struct refusals refusals;

refusals *refusals_new(void);
void refusals_free(refusals *self);

void refusals_add(refusals *self, const char *peer, const char *reason);
void refusals_report(refusals *self, report *out);

#endif
