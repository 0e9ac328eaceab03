/* framewatch [--console ADDR] COMMAND ... */
#include "cli.h"

#include "alloc.h"
#include "completion_shell.h"

#include <locale.h>
#include <stdio.h>
#include <string.h>

static const char CONSOLE_FLAG[] = "--console";

typedef struct {
    const char **items;
    size_t count;
    const char *console;
    bool json;
} command_line;

/* Takes out --console, which may stand anywhere before `--`. */
static bool read_arguments(char **arguments, command_line *line, fault *error) {
    size_t length = strlen(CONSOLE_FLAG);
    bool in_flags = true;
    for (; *arguments; arguments++) {
        const char *word = *arguments;
        in_flags = in_flags && strcmp(word, "--") != 0;
        line->json |= in_flags && strcmp(word, "--json") == 0;
        if (!in_flags || strncmp(word, CONSOLE_FLAG, length) != 0 ||
            (word[length] && word[length] != '=')) {
            APPEND(line->items, line->count, word);
        } else if (!(line->console = word[length] ? word + length + 1 : *++arguments)) {
            return fail(error, FAULT_USAGE, "--console needs a socket's path or HOST:PORT.");
        }
    }
    return true;
}

/* Puts a command's name first, where the line starts with a flag or is empty. */
static void lead_with_command(command_line *line) {
    size_t first = 0;
    while (first < line->count && strcmp(line->items[first], "--json") == 0) {
        first++;
    }
    if (first == line->count) {
        APPEND(line->items, line->count, "help");
    }
    const char *name = line->items[first];
    line->items[first] = line->items[0];
    line->items[0] = strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 ? "help" : name;
}

static exit_status run(command_line *line) {
    lead_with_command(line);
    if (strcmp(line->items[0], "--version") == 0) {
        puts("framewatch " FRAMEWATCH_VERSION);
        return EXIT_OK;
    }
    cli self = cli_new(line->console);
    return cli_run(&self, line->items, line->count);
}

int main(int count, char **arguments) {
    if (count > 1 && strcmp(arguments[1], "--complete") == 0) {
        return (int)completion_for_shell(arguments + 2, (size_t)count - 2);
    }
    /* For line editing alone. Numbers are spelled the same everywhere. */
    setlocale(LC_CTYPE, "");
    command_line line = {0};
    fault error;
    exit_status status = read_arguments(arguments + (count > 0), &line, &error)
                             ? run(&line)
                             : cli_print_fault(&error, line.json);
    free(line.items);
    return (int)status;
}
