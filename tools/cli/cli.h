/* Carries out one command line: in this process if it reads a file or needs the terminal, and
 * otherwise in the daemon. */
#ifndef FRAMEWATCH_CLI_H
#define FRAMEWATCH_CLI_H

#include "console_client.h"
#include "invocation.h"
#include "output_file.h"
#include "rule.h"

typedef struct {
    catalog sources; /* first, so that the catalog's functions can find the rest */
    console_client console;
    bool in_console;   /* standard input holds commands */
    bool stdout_taken; /* the command wrote its own result, so only notes remain, for stderr */
} cli;

/* `address` is that of the console, and may be null. */
cli cli_new(const char *address);

/* Prints the result or the failure. */
exit_status cli_run(cli *self, const char *const *list, size_t count);
exit_status cli_print_fault(const fault *error, bool json);

/* The commands that the table leaves to the CLI. */
bool cli_import(const invocation *call, cli *self, report *out, fault *error);
bool cli_export(const invocation *call, cli *self, report *out, fault *error);
bool cli_report(const invocation *call, cli *self, report *out, fault *error);
bool cli_console(const invocation *call, cli *self, report *out, fault *error);
bool cli_run_game(const invocation *call, cli *self, report *out, fault *error);
bool cli_wait(const invocation *call, cli *self, report *out, fault *error);
bool cli_top(const invocation *call, cli *self, report *out, fault *error);
/* The table's `check`, with --rules too. */
bool cli_check(const invocation *call, cli *self, report *out, fault *error);

/* Refuses to replace the source that `spelling` names. */
bool cli_open_output(output_file *output, const char *path, const char *spelling, fault *error);

/* Adds the rules of each --rules file. */
bool cli_read_rules(const invocation *call, rule_list *rules, fault *error);

#endif
