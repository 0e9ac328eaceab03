/* `console`: runs commands a line at a time, from a prompt or a pipe. */
#include "cli.h"

#include "completion.h"
#include "shell_words.h"

#include <editline/readline.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    HISTORY_LINES = 1000,
};

typedef exit_status (*runner)(cli *self, const char *const *list, size_t count);

static volatile sig_atomic_t interrupted;

static void note_interrupt(int signal_number) {
    (void)signal_number;
    interrupted = true;
}

/* In a child, so that Ctrl-C ends the command and not the console. */
static exit_status run_apart(cli *self, const char *const *list, size_t count) {
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        signal(SIGINT, SIG_DFL);
        _exit((int)cli_run(self, list, count));
    }
    if (child < 0) {
        perror("cannot start the command");
    }
    while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR) {
    }
    if (interrupted) {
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
    sigaction(SIGINT, &(struct sigaction){.sa_handler = note_interrupt}, NULL);
    puts("Type help for the commands, Tab to complete, and quit to leave.");
    exit_status ignored = EXIT_OK;
    for (bool stay = true; stay;) {
        interrupted = false;
        char *line = readline("framewatch> ");
        if (!line) {
            putchar('\n');
        } else if (line[strspn(line, " \t")]) {
            add_history(line);
            write_history(buffer_text(&history));
        }
        stay = line ? run_line(self, run_apart, line, &ignored) : interrupted;
        free(line);
    }
    buffer_free(&history);
}

bool cli_console(const invocation *call, cli *self, report *out, fault *error) {
    (void)call;
    if (self->in_console) {
        return fail(error, FAULT_USAGE, "this is the console already. Type help for its commands.");
    }
    self->in_console = true;
    if (isatty(STDIN_FILENO) && isatty(STDOUT_FILENO)) {
        run_prompt(self);
    } else {
        out->status = run_piped(self);
    }
    self->stdout_taken = true;
    return true;
}
