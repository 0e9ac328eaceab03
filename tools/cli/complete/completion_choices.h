/* What may come next on a command line, worked out from the tables of commands and flags. The
 * console's prompt and the shells each match and quote these in their own way.
 *
 * For `framewatch export 1 --format t`, the steps are:
 * 1. Find the command: the first operand, `export`.
 * 2. Walk the finished words with its flags, to learn what is awaited: the value of --format.
 * 3. Offer what the table says fits there: its value's name is "csv|session|trace".
 * Where a source fits, the caller may then ask the daemon for its sessions. Nothing here fails: an
 * unknown flag is skipped, and an unknown command has no operands to offer. */
#ifndef FRAMEWATCH_COMPLETION_CHOICES_H
#define FRAMEWATCH_COMPLETION_CHOICES_H

#include "command.h"
#include "console_client.h"
#include "shell_words.h"

enum {
    /* Enough for a busy daemon far away, and little to lose at a prompt. */
    COMPLETION_PATIENCE_SECONDS = 2,
};

/* What would also do, and is the caller's to list. */
typedef enum {
    ALSO_NOTHING,
    ALSO_FILES,
    ALSO_FOLDERS,
    ALSO_PROGRAMS,
} also_fits;

typedef enum {
    SESSIONS_NONE,
    SESSIONS_APPS,    /* for an operand that picks out a set */
    SESSIONS_SOURCES, /* ids and `last` too */
} session_choices;

typedef struct {
    json_t *words; /* an object: each word, unquoted and printable, with a line about it */
    also_fits also;
    session_choices sessions; /* what choices_add_sessions() would add */
    size_t value_start;       /* in --flag=VALUE the words are for the value, which starts here */
} choices;

/* `before` starts where a command's name would stand, and `typed` is the word so far. Neither of
 * these asks the daemon. */
choices choices_for_command(const words *before, const char *typed);
choices choices_for_program(const program_usage *program, const words *before, const char *typed);

/* Adds nothing if no daemon answers. */
void choices_add_sessions(choices *self, const console_client *console);
/* Leaves out a word that is not printable as it stands. */
void choices_add(choices *self, const char *word, const char *about);
void choices_free(choices *self);

#endif
