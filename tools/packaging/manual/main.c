/* framewatch-manual TEMPLATE OUTPUT [SUBJECT]
 * Writes a man page. A line of the template such as ".\" COMMANDS" becomes that part, from the
 * command table or from SUBJECT, which is a program or the client's header. */
#include "header_parts.h"
#include "roff.h"
#include "text_lines.h"

#include "alloc.h"
#include "cmd_help.h"
#include "program_help.h"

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

static bool write_commands(const char *subject, fault *error) {
    (void)subject, (void)error;
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        write_command(COMMANDS[i]);
    }
    return true;
}

static bool write_shared_flags(const char *subject, fault *error) {
    (void)subject, (void)error;
    const command takes_all = {.shared_flags = ~0U};
    const flag *each;
    for (size_t i = 0; (each = command_flag(&takes_all, i)); i++) {
        write_flag(each);
    }
    return true;
}

static bool write_sources(const char *subject, fault *error) {
    (void)subject, (void)error;
    for (const source_spelling *each = SOURCE_SPELLINGS; each->example; each++) {
        write_term(each->example, each->meaning);
    }
    return true;
}

static bool write_program_flags(const char *program, fault *error) {
    program_help help;
    bool ok = program_help_read(program, &help, error);
    for (size_t i = 0; i < help.flag_count; i++) {
        write_flag(&help.flags[i]);
    }
    program_help_free(&help);
    return ok;
}

static bool write_program_operands(const char *program, fault *error) {
    program_help help;
    bool ok = program_help_read(program, &help, error);
    for (size_t i = 0; i < help.operand_count; i++) {
        write_term(help.operands[i].name, help.operands[i].help);
    }
    program_help_free(&help);
    return ok;
}

static bool write_line(const char *line, const char *subject, fault *error) {
    static const struct {
        const char *name;
        bool (*write)(const char *subject, fault *error);
    } PARTS[] = {
        {"COMMANDS", write_commands},         {"SHARED FLAGS", write_shared_flags},
        {"SOURCES", write_sources},           {"FLAGS", write_program_flags},
        {"OPERANDS", write_program_operands}, {"OPTIONS", header_write_options},
        {"CALLS", header_write_calls},
    };
    for (size_t i = 0; i < COUNT_OF(PARTS); i++) {
        if (strcmp(line, phrase_of(".\\\" %s", PARTS[i].name).text) == 0) {
            return PARTS[i].write(subject, error);
        }
    }
    puts(line);
    return true;
}

static bool write_page(const char *template_path, const char *path, const char *subject,
                       fault *error) {
    text_lines template;
    bool ok = text_lines_read(template_path, &template, error);
    bool opened = ok && freopen(path, "w", stdout);
    for (size_t i = 0; opened && ok && i < template.count; i++) {
        ok = write_line(template.items[i], subject, error);
    }
    text_lines_free(&template);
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
