/* --rules FILE: a rule a line, with blank lines and # comments. Only the CLI opens one. */
#include "cli.h"

#include "os_file.h"
#include "text_input.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    MOST_FILE_BYTES = 256 * 1024,
    ENCODING_BYTES = 4, /* two characters of UTF-16 */
};

/* A # inside a word, or in a quoted name, is part of the name. */
static void cut_comment(char *line) {
    char *start = line + strspn(line, " \t");
    char *closing = *start == '"' ? strchr(start + 1, '"') : NULL;
    for (char *at = closing ? closing : start; (at = strchr(at, '#')); at++) {
        if (at == line || at[-1] == ' ' || at[-1] == '\t') {
            *at = '\0';
            return;
        }
    }
}

static bool add_line(span line, rule_list *rules, fault *error) {
    if (memchr(line.bytes, '\0', line.length)) {
        return fail(error, FAULT_INPUT, "it is not text");
    }
    buffer text = {0};
    buffer_printf(&text, "%.*s", (int)line.length, line.bytes);
    cut_comment(text.bytes);
    bool ok = !span_trim(span_of(text.bytes)).length || rule_list_add(rules, text.bytes, error);
    buffer_free(&text);
    return ok;
}

static bool add_lines(text_input *input, rule_list *rules, fault *error) {
    size_t before = rules->count;
    for (span line; text_input_line(input, &line, error);) {
        if (input->position > MOST_FILE_BYTES) {
            return fail(error, FAULT_LIMIT, "it is longer than %d bytes", MOST_FILE_BYTES);
        }
        if (!line.bytes) {
            return rules->count > before || fail(error, FAULT_INPUT, "it has no rules");
        }
        if (line.length > 0 && !add_line(line, rules, error)) {
            return fail_within(error, "line %" PRId64, input->line);
        }
    }
    return false;
}

static bool add_file(const char *path, rule_list *rules, fault *error) {
    FILE *file = os_open_to_read(path);
    if (!file) {
        return fail(error, FAULT_NOT_FOUND, "%s", strerror(errno));
    }
    char head[ENCODING_BYTES];
    text_input input;
    bool ok =
        text_input_open(&input, file, (span){head, fread(head, 1, sizeof head, file)}, error) &&
        add_lines(&input, rules, error);
    text_input_close(&input);
    fclose(file);
    return ok;
}

bool cli_read_rules(const invocation *call, rule_list *rules, fault *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < call->flag_count; i++) {
        const char *path = call->flags[i].value;
        if (strcmp(call->flags[i].name, "rules") == 0) {
            ok = add_file(path, rules, error) || fail_within(error, "--rules %s", quote(path).text);
        }
    }
    return ok;
}
