/* `console`: runs commands a line at a time, from a prompt or a pipe. */
#include "cli.h"

#include "completion.h"
#include "os_libc.h"
#include "os_process.h"
#include "os_signal.h"
#include "os_terminal.h"
#include "shell_words.h"

#include <editline/readline.h>
#include <stdlib.h>
#include <string.h>

enum {
    HISTORY_LINES = 1000,
};

typedef exit_status (*runner)(cli *self, const char *const *list, size_t count);

typedef struct {
    cli *cli;
    const char *const *list;
    size_t count;
} typed_command;

static int run_typed(void *context) {
    const typed_command *typed = context;
    return (int)cli_run(typed->cli, typed->list, typed->count);
}

/* Ctrl-C ends the command, and not the console. */
static exit_status run_apart(cli *self, const char *const *list, size_t count) {
    os_run_interruptibly(run_typed, &(typed_command){self, list, count});
    if (os_caught_signal()) {
        putchar('\n');
    }
    return EXIT_OK;
}

/* False if the line asks to leave. `status` keeps the first failure. */
static bool run_line(cli *self, runner run, const char *line, exit_status *status) {
    words list;
    fault error;
    exit_status result = EXIT_OK;
    bool stay = true;
    if (!words_split(line, strcspn(line, "\r\n"), &list, &error)) {
        result = cli_print_fault(&error, false);
    } else if (list.count) {
        stay = strcmp(list.items[0], "quit") != 0 && strcmp(list.items[0], "exit") != 0;
        result = stay ? run(self, list.items, list.count) : EXIT_OK;
    }
    words_free(&list);
    *status = *status == EXIT_OK ? result : *status;
    return stay;
}

static exit_status run_piped(cli *self) {
    exit_status status = EXIT_OK;
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, stdin) >= 0 && run_line(self, cli_run, line, &status)) {
    }
    free(line);
    return status;
}

/* Empty if there is no state folder, and history then lasts only for this console. */
static buffer history_path(void) {
    fault ignored;
    buffer path = {0};
    char *folder = places_data_folder(&ignored);
    if (folder && places_make_data_folder(folder, &ignored)) {
        buffer_printf(&path, "%s/console-history", folder);
    }
    free(folder);
    return path;
}

static void run_prompt(cli *self) {
    buffer history = history_path();
    rl_readline_name = "framewatch";
    completion_install(&self->console);
    using_history();
    stifle_history(HISTORY_LINES);
    read_history(buffer_text(&history));
    puts("Type help for the commands, Tab to complete, and quit to leave.");
    exit_status ignored = EXIT_OK;
    for (bool stay = true; stay;) {
        os_catch_signals(OS_CATCH_INTERRUPT);
        char *line = readline("framewatch> ");
        if (!line) {
            putchar('\n');
        } else if (line[strspn(line, " \t")]) {
            add_history(line);
            write_history(buffer_text(&history));
        }
        stay = line ? run_line(self, run_apart, line, &ignored) : os_caught_signal() != 0;
        free(line);
    }
    buffer_free(&history);
}

static bool run_console(const invocation *call, cli *self, report *out, fault *error) {
    (void)call;
    if (self->in_console) {
        return fail(error, FAULT_USAGE, "this is the console already. Type help for its commands.");
    }
    self->in_console = true;
    if (os_is_terminal(stdin) && os_is_terminal(stdout)) {
        run_prompt(self);
    } else {
        out->status = run_piped(self);
    }
    self->stdout_taken = true;
    return true;
}

const command CONSOLE_COMMAND = {
    .name = "console",
    .help_order = 220,
    .operands = "",
    .summary = "type commands at a prompt, with history and completion",
    .details = "It takes every command, and files as sources. With piped input it runs a command "
               "a line, and exits with the status of the first that did not succeed.",
    .example = "console",
    .run_in_cli = run_console,
};
