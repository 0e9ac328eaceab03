/* --rules FILE: a rule a line, with blank lines and # comments. Only the CLI opens one. */
#include "cli.h"

#include "cmd_check.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_FILE_BYTES = 256 * 1024,
};

static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";

static bool read_text(const char *path, buffer *text, fault *error) {
    FILE *file = fopen(path, "re");
    size_t length =
        file ? fread(buffer_reserve(text, MOST_FILE_BYTES + 1), 1, MOST_FILE_BYTES + 1, file) : 0;
    bool ok = (file && !ferror(file)) || fail(error, FAULT_NOT_FOUND, "%s", strerror(errno));
    if (file) {
        buffer_resize(text, length);
        fclose(file);
    }
    if (ok && length > MOST_FILE_BYTES) {
        return fail(error, FAULT_LIMIT, "it is longer than %d bytes", MOST_FILE_BYTES);
    }
    return ok && (strlen(buffer_text(text)) == length ||
                  fail(error, FAULT_INPUT, "it is not UTF-8 text; save it as that"));
}

/* A # inside a word is part of a name. */
static void cut_comment(char *line) {
    for (char *at = line; (at = strchr(at, '#')); at++) {
        if (at == line || at[-1] == ' ' || at[-1] == '\t') {
            *at = '\0';
            return;
        }
    }
}

static bool add_lines(buffer *text, rule_list *rules, fault *error) {
    size_t before = rules->count, mark = strlen(BYTE_ORDER_MARK);
    buffer_consume(text, strncmp(buffer_text(text), BYTE_ORDER_MARK, mark) == 0 ? mark : 0);
    char *rest = text->bytes, *line;
    for (size_t number = 1; (line = strsep(&rest, "\n")); number++) {
        cut_comment(line);
        if (line[strspn(line, " \t\r")] && !rule_list_add(rules, line, error)) {
            return fail_within(error, "line %zu", number);
        }
    }
    return rules->count > before || fail(error, FAULT_INPUT, "it has no rules");
}

bool cli_read_rules(const invocation *call, rule_list *rules, fault *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < call->flag_count; i++) {
        const char *path = call->flags[i].value;
        if (strcmp(call->flags[i].flag->name, "rules") == 0) {
            buffer text = {0};
            ok = (read_text(path, &text, error) && add_lines(&text, rules, error)) ||
                 fail_within(error, "--rules %s", quote(path).text);
            buffer_free(&text);
        }
    }
    return ok;
}

bool cli_check(const invocation *call, cli *self, report *out, fault *error) {
    rule_list rules = {0};
    bool ok = cli_read_rules(call, &rules, error) &&
              check_operands_and(&rules, call, &self->sources, out, error);
    rule_list_free(&rules);
    return ok;
}
