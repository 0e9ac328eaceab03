/* Carries out one command line: in this process if it reads a file or needs the terminal, and
 * otherwise in the daemon. */
#ifndef FRAMEWATCH_CLI_H
#define FRAMEWATCH_CLI_H

#include "console_client.h"
#include "invocation.h"
#include "output_file.h"

typedef struct cli {
    catalog sources; /* first, so that the catalog's functions can find the rest */
    console_client console;
    const invocation *call; /* being run, or null; its flags say how much of a session to fetch */
    bool in_console;        /* standard input holds commands */
    bool stdout_taken;      /* the command wrote its own result, so only notes remain, for stderr */
} cli;

/* `address` is that of the console, and may be null. */
cli cli_new(const char *address);

/* Prints the result or the failure. */
exit_status cli_run(cli *self, const char *const *list, size_t count);
/* Has the daemon run a line, and prints its answer. False only if none came. */
bool cli_run_in_daemon(const cli *self, const char *const *list, size_t count, exit_status *status,
                       fault *error);
exit_status cli_print_fault(const fault *error, bool json);

/* Refuses to replace the source that `spelling` names. */
bool cli_open_output(output_file *output, const char *path, const char *spelling, fault *error);

/* Adds the rules of each --rules file. */
bool cli_read_rules(const invocation *call, rule_list *rules, fault *error);

#endif
