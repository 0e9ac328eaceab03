/* framewatch-manual TEMPLATE OUTPUT [SUBJECT]
 * Writes a man page. A line of the template such as ".\" COMMANDS" becomes that part, from the
 * tables of commands and flags, or from SUBJECT, which is the client's header. */
#include "header_parts.h"
#include "roff.h"
#include "text_lines.h"

#include "alloc.h"
#include "cmd_help.h"
#include "command.h"
#include "daemon_usage.h"
#include "demo_usage.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static void write_flag(const flag *one) {
    printf(".TP\n\\fB");
    if (one->letter) {
        printf("\\-%c\\fR, \\fB", one->letter);
    }
    roff_text(phrase_of("--%s", one->name).text);
    printf("\\fR%s\\fI", one->value_name ? " " : "");
    roff_text(one->value_name ? one->value_name : "");
    printf("\\fR\n");
    roff_sentence(one->help);
}

static void write_term(const char *term, const char *meaning) {
    printf(".TP\n\\fB");
    roff_text(term);
    printf("\\fR\n");
    roff_sentence(meaning);
}

static void write_command(const command *which) {
    printf(".SS \"%s ", which->name);
    roff_text(which->operands ? which->operands : "");
    printf("\"\n");
    roff_sentence(which->summary);
    roff_sentence(which->details ? which->details : "");
    printf(".PP\n.RS 4\n\\fBframewatch ");
    roff_text(which->example);
    printf("\\fR\n.RE\n");
    size_t index = 0;
    for (; which->flags && which->flags[index].name; index++) {
        write_flag(&which->flags[index]);
    }
    printf(".PP\nShared flags:");
    for (const flag *shared; (shared = command_flag(which, index)); index++) {
        roff_text(phrase_of(" --%s", shared->name).text);
    }
    printf("\n");
}

static void write_commands(void) {
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        write_command(COMMANDS[i]);
    }
}

static void write_flags(const flag *each) {
    for (; each->name; each++) {
        write_flag(each);
    }
}

static void write_shared_flags(void) {
    flag *all = command_flags(&(command){.shared_flags = ~0U}, &CLI_USAGE.flags[0]);
    write_flags(all);
    free(all);
}

static void write_sources(void) {
    for (const source_spelling *each = SOURCE_SPELLINGS; each->example; each++) {
        write_term(each->example, each->meaning);
    }
}

static void write_scenes(void) {
    named_operand each;
    for (size_t i = 0; (each = DEMO_USAGE.operand_at(i)).name; i++) {
        write_term(each.name, each.summary);
    }
}

static bool write_line(const char *line, const char *subject, fault *error) {
    static const char COMMENT[] = ".\\\" ";
    const char *part = strncmp(line, COMMENT, strlen(COMMENT)) == 0 ? line + strlen(COMMENT) : "";
    if (strcmp(part, "OPTIONS") == 0) {
        return header_write_options(subject, error);
    } else if (strcmp(part, "CALLS") == 0) {
        return header_write_calls(subject, error);
    } else if (strcmp(part, "COMMANDS") == 0) {
        write_commands();
    } else if (strcmp(part, "SHARED FLAGS") == 0) {
        write_shared_flags();
    } else if (strcmp(part, "SOURCES") == 0) {
        write_sources();
    } else if (strcmp(part, "DAEMON FLAGS") == 0) {
        write_flags(DAEMON_USAGE.flags);
    } else if (strcmp(part, "DEMO FLAGS") == 0) {
        write_flags(DEMO_USAGE.flags);
    } else if (strcmp(part, "SCENES") == 0) {
        write_scenes();
    } else {
        puts(line);
    }
    return true;
}

static bool write_page(const char *template_path, const char *path, const char *subject,
                       fault *error) {
    text_list template;
    bool ok = text_lines_read(template_path, &template, error);
    bool opened = ok && freopen(path, "w", stdout);
    for (size_t i = 0; opened && ok && i < template.count; i++) {
        ok = write_line(template.items[i], subject, error);
    }
    text_list_free(&template);
    return ok && ((opened && !fflush(stdout) && !ferror(stdout)) ||
                  fail(error, FAULT_STORAGE, "cannot write %s: %s", path, strerror(errno)));
}

int main(int count, char **arguments) {
    fault error;
    bool ok = count == 3 || count == 4
                  ? write_page(arguments[1], arguments[2], count == 4 ? arguments[3] : "", &error)
                  : fail(&error, FAULT_USAGE, "give TEMPLATE OUTPUT [SUBJECT]");
    if (!ok) {
        fprintf(stderr, "framewatch-manual: %s\n", error.message);
    }
    return ok ? EXIT_OK : EXIT_ERROR;
}
