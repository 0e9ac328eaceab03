/* Commands that open files or need a terminal. The CLI carries them out, and the daemon refuses. */
#include "command.h"

const command IMPORT_COMMAND = {
    .name = "import",
    .operands = "FILE",
    .summary = "store a capture or a session file as a session",
    .details = "The whole file is checked before any of it is sent. An import raises no alerts and "
               "stays out of live metrics.",
    .example = "import run.csv --app block-rush --tag build=1.4.2",
    .least_operands = 1,
    .most_operands = 1,
    .frame_sources = 1,
    .shared_flags = FLAGS_FILE,
    .flags =
        (const flag[]){
            {"app", "NAME", "the session's app; else the one in the file, or the file's name", 0},
            {"tag", "NAME=VALUE", "add a tag; may be repeated", 0},
            {"target-fps", "N", "the session's target frame rate", 0},
            {"budget-ms", "MS", "the same, as a frame's budget", 0},
            {"url", "URL", "where to send the frames, if not where the daemon says it listens", 0},
            {0},
        },
};

const command EXPORT_COMMAND = {
    .name = "export",
    .operands = "SOURCE",
    .summary = "write frames to a CSV or a session file",
    .details = "CSV has a row a frame, for spreadsheets and scripts. A session file (.fws) also "
               "keeps the tags, roles, target and start time, to import on another machine.",
    .example = "export last --format csv -o run.csv",
    .least_operands = 1,
    .most_operands = 1,
    .frame_sources = 1,
    .shared_flags = FLAGS_RANGE | FLAGS_FILE,
    .flags =
        (const flag[]){
            {"format", "csv|session", "what to write; else the file's extension says", 0},
            {"output", "FILE", "where to write; else standard output", 'o'},
            {0},
        },
};

const command CONSOLE_COMMAND = {
    .name = "console",
    .operands = "",
    .summary = "type commands at a prompt, with history and completion",
    .details = "It takes every command, and files as sources. With piped input it runs a command "
               "a line, and exits with the status of the first that did not succeed.",
    .example = "console",
};
