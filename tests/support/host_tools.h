/* The machine's own programs: the shell, openssl, and skipping a test for want of one. */
#ifndef FRAMEWATCH_HOST_TOOLS_H
#define FRAMEWATCH_HOST_TOOLS_H

#include "harness.h"

enum {
    EXIT_SKIPPED = 77, /* ctest shows a program that exits with this as skipped */
};

/* A tool is a program on PATH or, if it has a slash, any file. */
bool has_tool(const char *tool);
/* The first skips the running test, and the second ends the whole program as skipped. */
void skip_without(const char *tool);
void skip_all_without(const char *const *tools);

/* Runs a bash script in which every command must succeed, and returns its output. */
const char *shell_output(const char *script);

/* Scratch files in PEM. */
typedef struct {
    const char *certificate;
    const char *key;
} tls_files;

/* A new self-signed certificate for `host`. It skips the test without openssl. */
tls_files make_certificate(const char *host);

#endif
