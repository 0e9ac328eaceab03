/* The rule language: a metric, a comparison and a limit, as in `p99_ms < 20`, `heap.max_bytes <=
 * 200MB` or `leak == false`. docs/comparing.md describes it. */
#ifndef FRAMEWATCH_RULE_H
#define FRAMEWATCH_RULE_H

#include "metrics.h"

typedef struct {
    char *text; /* as typed, without the spaces around it */
    char *metric;
    metric_traits traits;
    /* The comparison: where a value may lie, against the limit, for the rule to hold. */
    bool below, equal, above;
    double limit;     /* in the metric's own unit */
    const char *word; /* instead, for a metric that is a word or a flag */
} rule;

typedef enum {
    RULE_UNKNOWN, /* the frames do not give the metric */
    RULE_FALSE,
    RULE_TRUE,
} rule_outcome;

/* With `rest`, reads the rule at the start of `text` and points to the next word. With null, the
 * rule must be all of the text. After a failure there is nothing to free. */
bool rule_parse(const char *text, rule *parsed, const char **rest, fault *error);
void rule_free(rule *self);

/* `found` is the value of the rule's metric. */
rule_outcome rule_test(const rule *self, value found);

/* A zeroed one is empty. */
typedef struct {
    rule *items;
    size_t count;
} rule_list;

bool rule_list_add(rule_list *list, const char *text, fault *error);
bool rule_list_needs_study(const rule_list *list);
void rule_list_free(rule_list *list);

#endif
