#include "alert_rule.h"

#include "alloc.h"
#include "quantity.h"

#include <string.h>

/* A value within this share of the limit is hovering, and has not recovered. */
static const double NEAR_SHARE = 0.05;

static const char *after_spaces(const char *text) {
    return text + strspn(text, " \t");
}

static bool take_keyword(const char **at, const char *keyword) {
    size_t length = strcspn(*at, " \t");
    bool fits = length == strlen(keyword) && strncmp(*at, keyword, length) == 0;
    *at = fits ? after_spaces(*at + length) : *at;
    return fits;
}

static bool take_clauses(const char *at, alert_rule *parsed, buffer *name, fault *error) {
    if (take_keyword(&at, "for")) {
        phrase duration = phrase_of("%.*s", (int)strcspn(at, " \t"), at);
        if (!parse_duration(duration.text, &parsed->hold_us, error)) {
            return false;
        }
        buffer_printf(name, " for %s", duration.text);
        at = after_spaces(at + strlen(duration.text));
    }
    if (take_keyword(&at, "where")) {
        if (!*at || strstr(at, " for ") || strstr(at, " =") || strstr(at, ", ")) {
            return fail(error, FAULT_USAGE, "end it with an app or tags, as in 'where a=1,b=2'");
        }
        parsed->filter_text = text_import(at, strlen(at));
        buffer_printf(name, " where %s", parsed->filter_text);
    } else if (*at) {
        return fail(error, FAULT_USAGE, "%s is left over; write RULE [for DURATION] [where TAGS]",
                    quote(at).text);
    }
    return source_filter_parse(parsed->filter_text, &parsed->filter, error);
}

/* Rules see a session's window, which has no gaps and is too short to show a leak. */
static bool check_metric(const char *name, fault *error) {
    if (strcmp(name, "dropped") == 0) {
        return fail(error, FAULT_USAGE, "alert on framewatch_dropped_frames_total in Prometheus");
    }
    return strcmp(name, "leak") != 0 || fail(error, FAULT_USAGE, "the leak alert is built in");
}

static void free_rule(alert_rule *self) {
    rule_free(&self->condition);
    source_name_free(&self->filter);
    free(self->filter_text);
    free(self->name);
}

bool alert_rules_add(alert_rules *rules, const char *text, fault *error) {
    alert_rule parsed = {0};
    const char *rest;
    if (!rule_parse(text, &parsed.condition, &rest, error)) {
        return false;
    }
    buffer name = {0};
    buffer_add_text(&name, parsed.condition.text);
    bool ok = (check_metric(parsed.condition.metric, error) &&
               take_clauses(rest, &parsed, &name, error)) ||
              fail_within(error, "the rule %s", quote(text).text);
    parsed.name = name.bytes;
    if (ok && !alert_rules_find(rules, parsed.name)) {
        APPEND(rules->items, rules->count, parsed);
    } else {
        free_rule(&parsed);
    }
    return ok;
}

const alert_rule *alert_rules_find(const alert_rules *rules, const char *name) {
    for (size_t i = 0; i < rules->count; i++) {
        if (strcmp(rules->items[i].name, name) == 0) {
            return &rules->items[i];
        }
    }
    return NULL;
}

void alert_rules_free(alert_rules *rules) {
    for (size_t i = 0; i < rules->count; i++) {
        free_rule(&rules->items[i]);
    }
    free(rules->items);
    *rules = (alert_rules){0};
}

alarm_reading alert_rule_read(const alert_rule *self, value found) {
    rule_outcome outcome = rule_test(&self->condition, found);
    if (outcome != RULE_FALSE) {
        return outcome == RULE_TRUE ? READING_BAD : READING_UNKNOWN;
    }
    rule wider = self->condition;
    wider.limit += (wider.below - wider.above) * NEAR_SHARE * fabs(wider.limit);
    return rule_test(&wider, found) == RULE_TRUE ? READING_NEAR : READING_CLEAR;
}
