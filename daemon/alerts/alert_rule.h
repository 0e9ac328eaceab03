/* An operator's rule: `p99_ms > 50`, then optionally `for 30s` and `where app=arena`. */
#ifndef FRAMEWATCH_ALERT_RULE_H
#define FRAMEWATCH_ALERT_RULE_H

#include "alarm.h"
#include "rule.h"
#include "source_name.h"

typedef struct {
    char *name; /* its text, by which its alerts outlast a reload */
    rule condition;
    int64_t hold_us;
    char *filter_text;
    source_name filter;
} alert_rule;

/* A zeroed one is empty. */
typedef struct {
    alert_rule *items;
    size_t count;
} alert_rules;

/* A rule that is there already is not added again. */
bool alert_rules_add(alert_rules *rules, const char *text, fault *error);
const alert_rule *alert_rules_find(const alert_rules *rules, const char *name);
void alert_rules_free(alert_rules *rules);

/* `found` is the value of the rule's metric. */
alarm_reading alert_rule_read(const alert_rule *self, value found);

#endif
