#include "terminal.h"

#include <stdlib.h>

text_style terminal_style(FILE *stream) {
    const char *no_colour = getenv("NO_COLOR");
    bool is_capable = os_terminal_is_capable(stream);
    return (text_style){.unicode = is_capable && os_terminal_is_utf8(),
                        .colour = is_capable && !(no_colour && no_colour[0])};
}
