/* What the commands that explain frames have in common. */
#ifndef FRAMEWATCH_STUDY_COMMAND_H
#define FRAMEWATCH_STUDY_COMMAND_H

#include "causes.h"
#include "query.h"

typedef bool (*study_reporter)(const invocation *call, const query *asked, const causes *study,
                               report *out, fault *error);

/* Loads and studies the first operand's frames, starts the report, and has `finish` finish it. */
bool study_command_run(const invocation *call, catalog *sources, query_scope scope,
                       const char *count_key, study_reporter finish, report *out, fault *error);

#endif
