/* A rule is read from left to right, in three parts. For `heap.max_bytes <= 200MB`:
 *
 * 1. The metric is the text before the first of < > = !, or a name in double quotes. It must be one
 *    that some game could have, and it decides what the limit may be.
 * 2. The comparison becomes three flags: whether a value below, at or above the limit passes.
 * 3. The limit is a number with a unit or none, and becomes 200000000 in the metric's own unit. For
 * a metric that is a word, such as `pattern`, it is one of the words.
 *
 * There is no `and` or `or`: each comparison is a rule of its own. A rule that does not parse fails
 * with the part that was wrong. One whose metric the frames lack is neither true nor false. */
#include "rule.h"

#include "alloc.h"
#include "os_libc.h"
#include "quantity.h"

#include <assert.h>
#include <string.h>

static const char SPACES[] = " \t\r\n";
static const char SIGNS[] = "<>=!";
/* JSON shows twelve digits, and a limit copied from there must equal the value that it shows. */
static const double EQUAL_WITHIN = 1e-11;

static const struct {
    const char *sign;
    bool below, equal, above;
} COMPARISONS[] = {
    {"<", true, false, false}, {"<=", true, true, false},  {">", false, false, true},
    {">=", false, true, true}, {"==", false, true, false}, {"=", false, true, false},
    {"!=", true, false, true},
};

/* A metric in seconds takes those of UNIT_MS, and a rate of bytes those of UNIT_BYTES. */
static const struct {
    const char *suffix;
    unit unit;
    double factor;
} SUFFIXES[] = {
    {"us", UNIT_MS, 1e-3},       {"ms", UNIT_MS, 1},          {"s", UNIT_MS, 1e3},
    {"m", UNIT_MS, 60e3},        {"min", UNIT_MS, 60e3},      {"h", UNIT_MS, 3600e3},
    {"%", UNIT_SHARE, 0.01},     {"fps", UNIT_FPS, 1},        {"B", UNIT_BYTES, 1},
    {"kB", UNIT_BYTES, 1e3},     {"MB", UNIT_BYTES, 1e6},     {"GB", UNIT_BYTES, 1e9},
    {"KiB", UNIT_BYTES, 0x1p10}, {"MiB", UNIT_BYTES, 0x1p20}, {"GiB", UNIT_BYTES, 0x1p30},
};

static const char *skip_spaces(const char *text) {
    return text + strspn(text, SPACES);
}

static char *copy_trimmed(const char *start, const char *end) {
    while (end > start && strchr(SPACES, end[-1])) {
        end--;
    }
    return text_import(start, (size_t)(end - start));
}

/* Each take_ function reads one part of a rule, and moves `*at` to the end of it. */

static bool take_metric(const char **at, rule *parsed, fault *error) {
    const char *start = *at;
    const char *closing = *start == '"' ? strchr(start + 1, '"') : NULL;
    *at = closing ? skip_spaces(closing + 1) : start + strcspn(start, SIGNS);
    parsed->metric = closing ? copy_trimmed(start + 1, closing) : copy_trimmed(start, *at);
    if (!parsed->metric[0] || !**at) {
        return fail(error, FAULT_USAGE,
                    "write a metric, a comparison and a limit, in quotes for the shell, such as "
                    "'p99_ms < 20'");
    }
    return metric_traits_of(parsed->metric, &parsed->traits, error);
}

static bool take_comparison(const char **at, rule *parsed, fault *error) {
    phrase sign = phrase_of("%.*s", (int)strspn(*at, SIGNS), *at);
    for (size_t i = 0; i < COUNT_OF(COMPARISONS); i++) {
        if (strcmp(COMPARISONS[i].sign, sign.text) == 0) {
            parsed->below = COMPARISONS[i].below;
            parsed->equal = COMPARISONS[i].equal;
            parsed->above = COMPARISONS[i].above;
            *at = skip_spaces(*at + strlen(sign.text));
            return true;
        }
    }
    return fail(error, FAULT_USAGE,
                "%s is not a comparison; use <, <=, >, >=, == or !=", quote(sign.text).text);
}

static phrase word_at(const char *text) {
    return phrase_of("%.*s", (int)strcspn(text, SPACES), text);
}

static bool take_word(const char **at, rule *parsed, fault *error) {
    phrase typed = word_at(*at);
    *at += strlen(typed.text);
    buffer choices = {0};
    const char *word;
    for (int i = 0; (word = parsed->traits.word(i)); i++) {
        parsed->word = strcasecmp(word, typed.text) == 0 ? word : parsed->word;
        if (!strstr(buffer_text(&choices), word)) {
            buffer_printf(&choices, "%s%s", i > 0 ? ", " : "", word);
        }
    }
    bool ok = (parsed->word && parsed->below == parsed->above) ||
              fail(error, FAULT_USAGE, "compare %s by == or != with one of: %s", parsed->metric,
                   buffer_text(&choices));
    buffer_free(&choices);
    return ok;
}

/* What turns a number with this suffix into the metric's unit; 0 if it does not fit. */
static double factor_of(phrase suffix, unit in) {
    char *per_second = in == UNIT_BYTES_PER_S ? strstr(suffix.text, "/s") : NULL;
    if (per_second && !per_second[2]) {
        *per_second = '\0';
    }
    unit family = in == UNIT_SECONDS ? UNIT_MS : in == UNIT_BYTES_PER_S ? UNIT_BYTES : in;
    for (size_t i = 0; i < COUNT_OF(SUFFIXES); i++) {
        if (SUFFIXES[i].unit == family && strcasecmp(SUFFIXES[i].suffix, suffix.text) == 0) {
            return SUFFIXES[i].factor / (in == UNIT_SECONDS ? 1e3 : 1);
        }
    }
    return 0;
}

static bool take_limit(const char **at, rule *parsed, fault *error) {
    phrase digits = phrase_of("%.*s", (int)strspn(*at, "+-.0123456789eE"), *at);
    if (!parse_number(digits.text, &parsed->limit, error)) {
        return fail(error, FAULT_USAGE, "the limit must be a number, not %s",
                    quote(word_at(*at).text).text);
    }
    *at += strlen(digits.text);
    const char *next = skip_spaces(*at);
    phrase suffix = word_at(next);
    double factor = factor_of(suffix, parsed->traits.unit);
    if (factor > 0) {
        parsed->limit *= factor;
        *at = next + strlen(suffix.text);
    } else if (next == *at && *next) {
        return fail(error, FAULT_USAGE, "%s is not a unit of %s", quote(suffix.text).text,
                    quote(parsed->metric).text);
    }
    return true;
}

bool rule_parse(const char *text, rule *parsed, const char **rest, fault *error) {
    *parsed = (rule){0};
    const char *start = skip_spaces(text), *at = start;
    bool ok = take_metric(&at, parsed, error) && take_comparison(&at, parsed, error) &&
              (parsed->traits.word ? take_word : take_limit)(&at, parsed, error);
    const char *next = skip_spaces(at);
    if (ok && !rest && *next) {
        ok = fail(error, FAULT_USAGE, "%s is left over; give each comparison as a rule of its own",
                  quote(next).text);
    }
    if (!ok) {
        rule_free(parsed);
        return fail_within(error, "the rule %s", quote(text).text);
    }
    parsed->text = copy_trimmed(start, at);
    if (rest) {
        *rest = next;
    }
    return true;
}

void rule_free(rule *self) {
    free(self->text);
    free(self->metric);
    *self = (rule){0};
}

rule_outcome rule_test(const rule *self, value found) {
    bool holds;
    if (found.kind == VALUE_UNKNOWN) {
        return RULE_UNKNOWN;
    }
    if (self->word) {
        assert(found.kind == VALUE_FLAG || found.kind == VALUE_TEXT);
        const char *word = found.kind == VALUE_FLAG ? self->traits.word(found.flag) : found.text;
        holds = (strcmp(word, self->word) == 0) == self->equal;
    } else if (fabs(found.number - self->limit) <= EQUAL_WITHIN * fabs(found.number)) {
        holds = self->equal;
    } else {
        holds = found.number < self->limit ? self->below : self->above;
    }
    return holds ? RULE_TRUE : RULE_FALSE;
}

bool rule_list_add(rule_list *list, const char *text, fault *error) {
    rule parsed;
    if (!rule_parse(text, &parsed, NULL, error)) {
        return false;
    }
    APPEND(list->items, list->count, parsed);
    return true;
}

bool rule_list_needs_study(const rule_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i].traits.needs_study) {
            return true;
        }
    }
    return false;
}

void rule_list_free(rule_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        rule_free(&list->items[i]);
    }
    free(list->items);
    *list = (rule_list){0};
}
