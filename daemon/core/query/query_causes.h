/* What the commands that explain frames have in common. */
#ifndef FRAMEWATCH_QUERY_CAUSES_H
#define FRAMEWATCH_QUERY_CAUSES_H

#include "causes.h"
#include "query.h"

typedef bool (*causes_reporter)(const invocation *call, const query *asked, const causes *study,
                                report *out, fault *error);

/* Loads and studies the first operand's frames, starts the report, and has `finish` finish it. */
bool query_report_causes(const invocation *call, catalog *sources, query_scope scope,
                         const char *count_key, causes_reporter finish, report *out, fault *error);

#endif
