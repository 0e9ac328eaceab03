/* Sessions with the metrics that `sessions` was asked about, filtered and sorted. */
#ifndef FRAMEWATCH_SESSION_SURVEY_H
#define FRAMEWATCH_SESSION_SURVEY_H

#include "invocation.h"
#include "session_set.h"
#include "text_list.h"

typedef struct {
    const source_info *info;
    value *values; /* one for each of the survey's metrics */
    value order;   /* what --sort goes by */
} surveyed;

typedef struct {
    session_set found;
    text_list metrics; /* those of --show, then of --sort and --where, each once */
    surveyed *rows;
    size_t row_count;
} survey;

/* Reads frames only if a flag names a metric. Free the survey whether or not this succeeds. */
bool survey_take(survey *self, const invocation *call, catalog *sources, fault *error);
void survey_free(survey *self);

/* `groups`: the metrics by the tags of --by, and where the first of them got worse. */
void survey_show_groups(const survey *self, const invocation *call, report *out);

#endif
