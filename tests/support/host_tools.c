#include "host_tools.h"

#include <stdio.h>
#include <unistd.h>

bool has_tool(const char *tool) {
    return strchr(tool, '/')
               ? access(tool, F_OK) == 0
               : run_program(ARGS("sh", "-c", "command -v \"$0\"", tool), NULL).status == 0;
}

static bool is_missed(const char *tool) {
    bool is_missing = !has_tool(tool);
    if (is_missing) {
        print_message("Skipped for want of %s.\n", tool);
    }
    return is_missing;
}

void skip_without(const char *tool) {
    if (is_missed(tool)) {
        skip();
    }
}

void skip_all_without(const char *const *tools) {
    for (; *tools; tools++) {
        if (is_missed(*tools)) {
            exit(EXIT_SKIPPED);
        }
    }
}

const char *shell_output(const char *script) {
    run_result run = run_program(ARGS("bash", "-ec", script), NULL);
    if (run.status != 0) {
        /* Apart, since cmocka cuts a long message, and a compiler's error comes last. */
        fprintf(stderr, "%s%s", run.out, run.err);
        fail_test("%s gave %d", script, run.status);
    }
    return run.out;
}

tls_files make_certificate(const char *host) {
    static int serial;
    skip_without("openssl");
    const char *base = scratch_path(formatted("tls%d", ++serial));
    tls_files made = {formatted("%s.pem", base), formatted("%s.key", base)};
    shell_output(formatted("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 "
                           "-nodes -subj /CN=%s -addext subjectAltName=DNS:%s -out %s -keyout %s",
                           host, host, made.certificate, made.key));
    return made;
}
