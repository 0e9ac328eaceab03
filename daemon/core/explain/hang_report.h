/* A session's hang in words. A diagnosis leads with it. */
#ifndef FRAMEWATCH_HANG_REPORT_H
#define FRAMEWATCH_HANG_REPORT_H

#include "query.h"

/* Adds `hang`, which is null if the query does not reach one. */
void hang_describe(const query *asked, report *out);

#endif
