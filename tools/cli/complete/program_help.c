#include "program_help.h"

#include "alloc.h"
#include "text.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Copies the word at `*at`, and moves past it. */
static char *take_word(const char **at) {
    size_t length = strcspn(*at, " ");
    *at += length;
    return text_import(*at - length, length);
}

/* "NAME[ VALUE][  HELP]" */
static flag read_entry(const char *text, bool may_have_value) {
    flag entry = {.name = take_word(&text)};
    if (may_have_value && text[0] == ' ' && text[1] && text[1] != ' ') {
        text++;
        entry.value_name = take_word(&text);
    }
    entry.help = alloc_text(text + strspn(text, " "));
    return entry;
}

static void continue_help(flag *entry, const char *text) {
    buffer joined = {0};
    buffer_printf(&joined, "%s%s%s", entry->help, entry->help[0] ? " " : "", text);
    free((char *)entry->help);
    entry->help = joined.bytes;
}

/* A flag's help goes on in the lines that are indented further. Any other indented line is an
 * operand. `*flag_indent` is that of the flag being described, or SIZE_MAX. */
static void read_line(const char *line, size_t *flag_indent, program_help *out) {
    size_t indent = strspn(line, " ");
    const char *text = line + indent;
    if (*text && indent > *flag_indent) {
        continue_help(&out->flags[out->flag_count - 1], text);
    } else if (strncmp(text, "--", 2) == 0) {
        APPEND(out->flags, out->flag_count, read_entry(text + 2, true));
        *flag_indent = indent;
    } else {
        *flag_indent = SIZE_MAX;
        if (*text && indent) {
            APPEND(out->operands, out->operand_count, read_entry(text, false));
        }
    }
}

/* Its standard output, or null with errno set. */
static FILE *start_help(const char *program, pid_t *child) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return NULL;
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    int cause = posix_spawnp(child, program, &actions, NULL,
                             (char *[]){(char *)program, "--help", NULL}, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (cause) {
        close(ends[0]);
        errno = cause;
        return NULL;
    }
    return alloc_checked(fdopen(ends[0], "r"));
}

bool program_help_read(const char *program, program_help *out, fault *error) {
    *out = (program_help){0};
    pid_t child;
    FILE *text = start_help(program, &child);
    if (!text) {
        return fail(error, FAULT_NOT_FOUND, "cannot run %s: %s", quote(program).text,
                    strerror(errno));
    }
    char *line = NULL;
    size_t capacity = 0, flag_indent = SIZE_MAX;
    while (getline(&line, &capacity, text) >= 0) {
        line[strcspn(line, "\n")] = '\0';
        read_line(line, &flag_indent, out);
    }
    free(line);
    fclose(text);
    out->flags = alloc_grow(out->flags, out->flag_count, sizeof *out->flags);
    out->flags[out->flag_count] = (flag){0};
    int status = -1;
    waitpid(child, &status, 0);
    return (status == 0 && out->flag_count) ||
           fail(error, FAULT_INPUT, "%s --help failed, or listed no flag", quote(program).text);
}

static void free_entries(flag *entries, size_t count) {
    for (size_t i = 0; i < count; i++) {
        free((char *)entries[i].name);
        free((char *)entries[i].value_name);
        free((char *)entries[i].help);
    }
    free(entries);
}

void program_help_free(program_help *self) {
    free_entries(self->flags, self->flag_count);
    free_entries(self->operands, self->operand_count);
    *self = (program_help){0};
}
