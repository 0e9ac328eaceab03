/* What the user's terminal can show. */
#ifndef FRAMEWATCH_TERMINAL_H
#define FRAMEWATCH_TERMINAL_H

#include "render.h"

/* Plain ASCII unless `descriptor` is a terminal. Then Unicode takes a UTF-8 locale, and NO_COLOR
 * turns colour off. */
text_style terminal_style(int descriptor);
/* Whether it is a terminal that takes escape sequences. */
bool terminal_is_capable(int descriptor);

#endif
