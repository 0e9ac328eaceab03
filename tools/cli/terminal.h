/* What the user's terminal can show. */
#ifndef FRAMEWATCH_TERMINAL_H
#define FRAMEWATCH_TERMINAL_H

#include "os_terminal.h"
#include "render.h"

/* Plain ASCII unless `stream` is a terminal. Then Unicode takes a UTF-8 locale, and NO_COLOR
 * turns colour off. */
text_style terminal_style(FILE *stream);

#endif
