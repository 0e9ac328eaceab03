/* `framewatch --complete SHELL LINE [WORD]`, which the scripts in tools/packaging/completion ask.
 *
 * LINE is a command line of any of the three programs, up to the cursor. The answer's first line
 * says what the shell should list as well: nothing, files, folders or programs. Then each line is a
 * choice. zsh and fish match and quote for themselves, and get "CHOICE<tab>DESCRIPTION". bash gets
 * the quoted text that replaces WORD, the end of LINE that readline is completing. */
#ifndef FRAMEWATCH_COMPLETION_SHELL_H
#define FRAMEWATCH_COMPLETION_SHELL_H

#include "report.h"

exit_status completion_for_shell(char *const *arguments, size_t count);

#endif
