#include "terminal.h"

#include <langinfo.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool terminal_is_capable(int descriptor) {
    const char *kind = getenv("TERM");
    return isatty(descriptor) && kind && kind[0] && strcmp(kind, "dumb") != 0;
}

text_style terminal_style(int descriptor) {
    const char *no_colour = getenv("NO_COLOR");
    bool is_capable = terminal_is_capable(descriptor);
    return (text_style){.unicode = is_capable && strcmp(nl_langinfo(CODESET), "UTF-8") == 0,
                        .colour = is_capable && !(no_colour && no_colour[0])};
}
