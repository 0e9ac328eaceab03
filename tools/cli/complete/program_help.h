/* The flags and operands that framewatchd or framewatch-demo lists in its --help. Completion and
 * the manual read them there, so each program keeps its one table to itself. */
#ifndef FRAMEWATCH_PROGRAM_HELP_H
#define FRAMEWATCH_PROGRAM_HELP_H

#include "command.h"

/* Owns its strings. */
typedef struct {
    flag *flags; /* a null name ends them */
    size_t flag_count;
    flag *operands; /* such as the demo's scenes */
    size_t operand_count;
} program_help;

/* Runs `program --help`, with a bare name found on PATH. Free the result either way. */
bool program_help_read(const char *program, program_help *out, fault *error);
void program_help_free(program_help *self);

#endif
