#include "flags.h"

#include <assert.h>
#include <string.h>

enum {
    HELP_COLUMNS = 100,
    HELP_INDENT = 4,
    HELP_MARGIN = 2,
};

static const flag *match(const program_usage *self, const char *word, const char *name) {
    size_t dashes = strspn(word, "-"), prefixed = 0;
    bool is_long = dashes == 2 || (dashes > 0 && self->accepts & ACCEPTS_ANY_DASHES);
    /* getopt reads -hx as -h -x, and help ends the program before the second. */
    bool is_short = dashes == 1 && word[1] && (!word[2] || self->accepts & ACCEPTS_PREFIXES);
    const flag *completed = NULL;
    for (const flag *each = self->flags; each->name; each++) {
        int letter = strcmp(each->name, "help") == 0 ? 'h' : each->letter;
        if ((is_long && strcmp(each->name, name) == 0) || (is_short && word[1] == letter)) {
            return each;
        }
        if (is_long && strncmp(each->name, name, strlen(name)) == 0) {
            completed = each;
            prefixed++;
        }
    }
    return self->accepts & ACCEPTS_PREFIXES && prefixed == 1 ? completed : NULL;
}

const flag *flags_find(const program_usage *self, const char *word, fault *error) {
    /* Without its value, which may be a token that was meant for some other flag. */
    phrase typed = phrase_of("%.*s", (int)strcspn(word, "="), word);
    suggestion nearest = {.typed = typed.text + strspn(typed.text, "-")};
    const flag *found = match(self, word, nearest.typed);
    if (found) {
        return found;
    }
    for (const flag *each = self->flags; each->name; each++) {
        suggestion_offer(&nearest, each->name);
    }
    fail(error, FAULT_USAGE, "%s no flag %s.%s %s lists them.",
         self->is_command ? phrase_of("%s has", self->name).text : "there is",
         quote(typed.text).text, suggestion_phrase(&nearest, "--").text,
         self->is_command ? phrase_of("'help %s'", self->name).text : "--help");
    return NULL;
}

bool flags_parse(const program_usage *self, const char *const *line, size_t count,
                 flag_visitor visit, void *context, fault *error) {
    bool passes_others = self->accepts & ACCEPTS_OTHER_FLAGS, flags_ended = false;
    for (size_t at = 0; at < count; at++) {
        const char *text = line[at], *equals = strchr(text, '=');
        bool is_flag = !flags_ended && text[0] == '-' && text[1] && !strchr(".0123456789", text[1]);
        const flag *found = NULL;
        if (is_flag && self->operands && strcmp(text, "--") == 0) {
            flags_ended = true;
            if (!passes_others) {
                continue;
            }
        } else if (is_flag || !self->operands) {
            found = flags_find(self, text, error);
            if (!found && !passes_others) {
                return false;
            }
        }
        if (found && equals) {
            if (!found->value_name) {
                return fail(error, FAULT_USAGE, "--%s takes no value", found->name);
            }
            text = equals + 1;
        } else if (found && found->value_name) {
            if (++at == count ||
                (strncmp(line[at], "--", 2) == 0 && !(self->accepts & ACCEPTS_ANY_VALUE))) {
                return fail(error, FAULT_USAGE, "--%s needs a value: %s", found->name,
                            flag_spelling(found).text);
            }
            text = line[at];
        }
        if (!visit(context, found, text, error)) {
            return false;
        }
    }
    return true;
}

phrase flag_spelling(const flag *which) {
    assert(which->name[0] != '-' && which->help);
    return phrase_of("--%s%s%s", which->name, which->value_name ? " " : "",
                     which->value_name ? which->value_name : "");
}

/* Breaks `text` at spaces. Each line starts after `indent` spaces. */
static void add_paragraph(FILE *out, int indent, const char *text) {
    while (*text) {
        int length = (int)strlen(text);
        if (length > HELP_COLUMNS - indent) {
            for (length = HELP_COLUMNS - indent; length > 1 && text[length] != ' ';) {
                length--;
            }
        }
        fprintf(out, "%*s%.*s\n", indent, "", length, text);
        text += length + (text[length] == ' ');
    }
}

static int longer(int length, const char *text) {
    return (int)strlen(text) > length ? (int)strlen(text) : length;
}

void usage_print(const program_usage *self, FILE *out) {
    fprintf(out, "Usage: %s %s%s[FLAG]...\n\n", self->name, self->operands ? self->operands : "",
            self->operands ? " " : "");
    add_paragraph(out, 0, self->about);
    int name_width = 0, help_width = 0;
    for (const flag *each = self->flags; each->name; each++) {
        name_width = longer(name_width, flag_spelling(each).text);
        help_width = longer(help_width, each->help);
    }
    named_operand one;
    for (size_t i = 0; self->operand_at && (one = self->operand_at(i)).name; i++) {
        name_width = longer(name_width, one.name);
    }
    for (size_t i = 0; self->operand_at && (one = self->operand_at(i)).name; i++) {
        fprintf(out, "%s  %-*s  %s\n", i == 0 ? "\n" : "", name_width, one.name, one.summary);
    }
    fputs("\n", out);
    /* Two columns if they fit, and otherwise each flag above its help. */
    for (const flag *each = self->flags; each->name; each++) {
        if (name_width + help_width + 2 * HELP_MARGIN <= HELP_COLUMNS) {
            fprintf(out, "  %-*s  %s\n", name_width, flag_spelling(each).text, each->help);
        } else {
            fprintf(out, "%s\n", flag_spelling(each).text);
            add_paragraph(out, HELP_INDENT, each->help);
        }
    }
    if (self->example) {
        fprintf(out, "\nExample: %s\n", self->example);
    }
}
