/* Commands that open files or need a terminal. The CLI carries them out, and the daemon refuses. */
#include "command.h"

const command IMPORT_COMMAND = {
    .name = "import",
    .operands = "FILE",
    .summary = "store a file as a session",
    .example = "import run.csv",
    .least_operands = 1,
    .most_operands = 1,
    .frame_sources = 1,
    .shared_flags = FLAGS_FILE,
};

const command EXPORT_COMMAND = {
    .name = "export",
    .operands = "SOURCE",
    .summary = "write frames to a file",
    .example = "export last --format csv -o run.csv",
    .least_operands = 1,
    .most_operands = 1,
    .frame_sources = 1,
    .shared_flags = FLAGS_RANGE | FLAGS_FILE,
};

const command CONSOLE_COMMAND = {
    .name = "console",
    .operands = "",
    .summary = "type commands at a prompt, with history and completion",
    .example = "console",
};
