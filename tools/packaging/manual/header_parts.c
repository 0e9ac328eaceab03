#include "header_parts.h"

#include "roff.h"
#include "text.h"
#include "text_lines.h"

#include <stdio.h>
#include <string.h>

/* What follows `prefix`, or null. */
static const char *past(const char *line, const char *prefix) {
    size_t length = strlen(prefix);
    return strncmp(line, prefix, length) == 0 ? line + length : NULL;
}

static phrase up_to(const char *text, const char *ending) {
    const char *end = strstr(text, ending);
    return phrase_of("%.*s", (int)(end ? (size_t)(end - text) : strlen(text)), text);
}

static void write_code(const char *request, const char *code) {
    printf("%s\n\\fB", request);
    roff_text(code);
    printf("\\fR\n");
}

bool header_write_options(const char *path, fault *error) {
    text_list header;
    bool ok = text_lines_read(path, &header, error);
    size_t first = 0, end = 0;
    for (; end < header.count && !past(header.items[end], "} fw_options;"); end++) {
        first = past(header.items[end], "typedef struct {") ? end + 1 : first;
    }
    ok = ok && (end < header.count || fail(error, FAULT_INPUT, "%s has no fw_options", path));
    for (size_t i = first; ok && i < end; i++) {
        const char *line = header.items[i], *comment = strstr(line, "/* ");
        write_code(".TP", up_to(line + strspn(line, " "), ";").text);
        printf("\\&");
        roff_text(comment ? up_to(comment + 3, " */").text : "");
        printf("\n");
    }
    text_list_free(&header);
    return ok;
}

/* Ends a run of declarations, which share the comment above the first. */
static void end_run(buffer *comment, bool *in_run) {
    if (*in_run) {
        roff_sentence(buffer_text(comment));
    }
    buffer_free(comment);
    *in_run = false;
}

static void write_heading(const char *text) {
    phrase heading = up_to(text, " ----");
    phrase title = up_to(heading.text, ". ");
    printf(".SS %s\n", title.text);
    roff_sentence(strstr(heading.text, ". ") ? strstr(heading.text, ". ") + 2 : "");
}

bool header_write_calls(const char *path, fault *error) {
    text_list header;
    buffer comment = {0};
    bool ok = text_lines_read(path, &header, error), has_heading = false, in_run = false;
    bool has_wrappers = false;
    for (size_t i = 0; i < header.count && !past(header.items[i], "/* ---- Not API"); i++) {
        const char *line = header.items[i], *text;
        if ((text = past(line, "/* ---- "))) {
            end_run(&comment, &in_run);
            write_heading(text);
            has_heading = true;
        } else if (!line[0] || past(line, "/* ")) {
            end_run(&comment, &in_run);
            buffer_add_text(&comment, line[0] ? up_to(line + 3, " */").text : "");
        } else if ((text = past(line, " * "))) {
            buffer_printf(&comment, " %s", up_to(text, " */").text);
        } else if (has_heading &&
                   ((text = past(line, "FW_API ")) || (text = past(line, "static inline ")))) {
            /* The header keeps its inline wrappers apart, after the last heading. */
            if (past(line, "static inline ") && !has_wrappers) {
                write_heading("Opening a client, and reading its figures");
                has_wrappers = true;
            }
            write_code(in_run ? ".TQ" : ".TP", up_to(text, " {").text);
            in_run = true;
        }
    }
    end_run(&comment, &in_run);
    text_list_free(&header);
    return ok && (has_heading || fail(error, FAULT_INPUT, "%s has no ---- heading", path));
}
