/* The flag parser of every program. A program or a command describes itself in a `program_usage`,
 * and its parsing, help, completion and man page all follow from that.
 *
 * In `export 1 -o run.csv --last=5s --window -- -x` the operands are `1` and `-x`. Flags and
 * operands mix until `--`. A value follows `=`, or is the next word unless that starts with `--`.
 * `-` and `-5` are operands, and `-h` is `--help`. */
#ifndef FRAMEWATCH_FLAGS_H
#define FRAMEWATCH_FLAGS_H

#include "text.h"

#include <stdio.h>

typedef struct {
    const char *name;       /* without its dashes; null ends a list */
    const char *value_name; /* such as "MS"; null for a switch */
    const char *help;
    char letter; /* its short form, or 0 */
} flag;

/* One of the words that an operand may be, such as a scene of the demo. */
typedef struct {
    const char *name; /* null past the last */
    const char *summary;
} named_operand;

/* What a program accepts beyond the rules above. Scripts rely on these, so each keeps its own. */
enum {
    ACCEPTS_ANY_DASHES = 1 << 0,  /* -lan for --lan */
    ACCEPTS_PREFIXES = 1 << 1,    /* --sec for --seconds, if no other flag starts so */
    ACCEPTS_ANY_VALUE = 1 << 2,   /* --server --eu */
    ACCEPTS_OTHER_FLAGS = 1 << 3, /* they and `--` pass as operands, for a command to parse */
};

typedef struct {
    const char *name;
    const char *operands; /* as help shows them; null if every word must be a flag */
    const char *about;
    const char *example; /* a whole command line, or null */
    const flag *flags;
    named_operand (*operand_at)(size_t index); /* null if an operand may be anything */
    unsigned accepts;
    bool is_command; /* of `framewatch`, and so described by `help NAME` */
} program_usage;

/* `which` is null for an operand. `text` is a flag's value, and otherwise the word as typed. */
typedef bool (*flag_visitor)(void *context, const flag *which, const char *text, fault *error);

/* Visits each flag and operand in order, and stops at the first mistake. */
bool flags_parse(const program_usage *self, const char *const *line, size_t count,
                 flag_visitor visit, void *context, fault *error);
/* `word` is "--name", "--name=value" or "-x". Fails with the nearest name. */
const flag *flags_find(const program_usage *self, const char *word, fault *error);

/* Such as "--last DURATION". */
phrase flag_spelling(const flag *which);
/* The answer to a program's --help. */
void usage_print(const program_usage *self, FILE *out);

#endif
