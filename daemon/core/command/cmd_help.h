/* What `help` says of sources, which the manual says too. */
#ifndef FRAMEWATCH_CMD_HELP_H
#define FRAMEWATCH_CMD_HELP_H

typedef struct {
    const char *example; /* null ends the list */
    const char *meaning;
} source_spelling;

extern const source_spelling SOURCE_SPELLINGS[];

#endif
