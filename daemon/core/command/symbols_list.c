/* What the daemon does for `symbols`, whose description is with the rest of it in tools/cli. */
#include "invocation.h"

#include <string.h>

command_function run_symbols_in_daemon;

bool run_symbols_in_daemon(const invocation *call, catalog *sources, report *out, fault *error) {
    const char *action = call->operand_count > 0 ? call->operands[0] : "list";
    if (strcmp(action, "add") == 0) {
        return fail(error, FAULT_DENIED,
                    "the daemon opens no file for you; run it from a shell: framewatch symbols add "
                    "PATH...");
    }
    if (strcmp(action, "list") != 0 || call->operand_count > 1) {
        return fail(error, FAULT_USAGE, "write 'symbols list', or 'symbols add PATH...'");
    }
    return sources->symbols(sources, out, error);
}
