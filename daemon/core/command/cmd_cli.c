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
    .summary = "write frames to a CSV, a session file or a Perfetto trace",
    .details = "CSV has a row a frame, for spreadsheets and scripts. A session file (.fws) also "
               "keeps the tags, roles, target and start time, to import on another machine. "
               "A trace (.json) opens in Perfetto.",
    .example = "export last --format csv -o run.csv",
    .least_operands = 1,
    .most_operands = 1,
    .frame_sources = 1,
    .shared_flags = FLAGS_RANGE | FLAGS_FILE,
    .flags =
        (const flag[]){
            {"format", "csv|session|trace", "what to write; else the file's extension says", 0},
            {"output", "FILE", "where to write; else standard output", 'o'},
            {0},
        },
};

const command REPORT_COMMAND = {
    .name = "report",
    .operands = "SOURCE...",
    .summary = "write the diagnosis and charts as one HTML file, to send to someone",
    .details = "The file opens in a browser with no network. With several sources, up to eight, it "
               "compares the others with the first.",
    .example = "report last -o report.html",
    .least_operands = 1,
    .most_operands = 8,
    .frame_sources = ANY_NUMBER,
    .shared_flags = FLAGS_ANALYSIS,
    .flags = (const flag[]){{"output", "FILE", "where to write; - is standard output", 'o'}, {0}},
};

const command RUN_COMMAND = {
    .name = "run",
    .operands = "-- GAME [ARGUMENT]...",
    .summary = "run a game with a private daemon, then save or check its frames",
    .details = "Flags go before the --. The game finds the daemon through FRAMEWATCH_URL, and its "
               "output goes to standard error. With rules the result is that of 'check', and "
               "otherwise that of 'stats'. A game that fails, times out or never connects gives "
               "exit status 2. Whatever it started is stopped.",
    .example = "run --check 'p99_ms < 20' -o run.fws --timeout 5m -- ./game --benchmark",
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .shared_flags = FLAGS_RANGE | FLAGS_BUDGET | FLAGS_GATE | FLAGS_RULES,
    .flags =
        (const flag[]){
            {"check", "RULE", "a rule to check; may be repeated", 0},
            {"output", "FILE", "save the whole recording, as .fws or .csv", 'o'},
            {"timeout", "DURATION", "stop the game and fail after this long", 0},
            {"listen", "URL", "where the game connects, if not a private socket", 0},
            {0},
        },
};

const command WAIT_COMMAND = {
    .name = "wait",
    .operands = "APP | TAGS",
    .summary = "return when the sessions of a set have ended",
    .details = "For games on other devices. Sessions that ended earlier count, and a lost one does "
               "not. The exit status is 3 if the time runs out.",
    .example = "wait build=1.4.2 --count 3 --timeout 10m",
    .least_operands = 1,
    .most_operands = 1,
    .flags =
        (const flag[]){
            {"count", "N", "how many must end; else all that have started, and at least one", 0},
            {"timeout", "DURATION", "give up after this long", 0},
            {0},
        },
};

const command TOP_COMMAND = {
    .name = "top",
    .operands = "",
    .summary = "watch every session live, on the full screen",
    .details = "Enter opens a session, with its frame graph, phases, heap and diagnosis, and Esc "
               "goes back. s sorts by the next column, r reverses, and q quits. It waits for a "
               "daemon that is not there.",
    .example = "top",
};

const command CONSOLE_COMMAND = {
    .name = "console",
    .operands = "",
    .summary = "type commands at a prompt, with history and completion",
    .details = "It takes every command, and files as sources. With piped input it runs a command "
               "a line, and exits with the status of the first that did not succeed.",
    .example = "console",
};
