/* The command table. Parsing, help and completion all follow from these descriptions. */
#ifndef FRAMEWATCH_COMMAND_H
#define FRAMEWATCH_COMMAND_H

#include "catalog.h"
#include "report.h"

typedef struct {
    const char *name;       /* without its dashes; null ends a list */
    const char *value_name; /* such as "MS"; null for a switch */
    const char *help;
    char letter; /* its short form, or 0 */
} flag;

/* Sets of flags that several commands share. Every command has --json and --help. */
enum {
    FLAGS_RANGE = 1 << 0,  /* --window, --last, --skip, --from, --to, --frames, --section */
    FLAGS_BUDGET = 1 << 1, /* --target-fps, --budget-ms, --stall, --skip-stalls */
    FLAGS_FILE = 1 << 2,   /* --column, --stream */
    FLAGS_PAGING = 1 << 3, /* --limit, --after */
    FLAGS_GATE = 1 << 4,   /* --min-frames, --allow-incomplete, --markdown */
    FLAGS_RULES = 1 << 5,  /* --rules, --junit */
    FLAGS_ANALYSIS = FLAGS_RANGE | FLAGS_BUDGET | FLAGS_FILE,
};

typedef struct invocation invocation;

/* Fills `out`, and never prints. After a failure `out` is thrown away. */
typedef bool (*command_handler)(const invocation *call, catalog *sources, report *out,
                                fault *error);

#define ANY_NUMBER ((size_t)-1)

typedef struct {
    const char *name;
    const char *operands; /* as help shows them, such as "SOURCE" */
    const char *summary;  /* one line */
    const char *details;  /* a paragraph for the command's own help, or null */
    const char *example;  /* without "framewatch" */
    size_t least_operands;
    size_t most_operands;
    size_t frame_sources;  /* how many leading operands are read for frames, and so may be files */
    bool changes_sessions; /* and so HTTP does not serve it */
    unsigned shared_flags;
    const flag *flags;   /* its own, or null */
    command_handler run; /* null for a command that only the CLI can carry out */
} command;

extern const command *const COMMANDS[];
extern const size_t COMMAND_COUNT;

/* Fails with the nearest name if there is no such command. */
const command *command_find(const char *name, fault *error);
/* The command's flags one by one, its own first; null past the last. */
const flag *command_flag(const command *which, size_t index);

#endif
