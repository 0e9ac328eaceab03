#include "invocation.h"

static bool run_status(const invocation *call, catalog *sources, report *out, fault *error) {
    (void)call, (void)error;
    sources->status(sources, out);
    return true;
}

const command STATUS_COMMAND = {
    .name = "status",
    .help_order = 180,
    .operands = "",
    .summary = "the daemon's own health: addresses, storage and refused peers",
    .example = "status",
    .run = run_status,
};
