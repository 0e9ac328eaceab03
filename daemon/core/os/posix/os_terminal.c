#include "os_terminal.h"

#include <langinfo.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool os_is_terminal(FILE *stream) {
    return isatty(fileno(stream));
}

bool os_terminal_is_capable(FILE *stream) {
    const char *kind = getenv("TERM");
    return os_is_terminal(stream) && kind && kind[0] && strcmp(kind, "dumb") != 0;
}

bool os_terminal_is_ours(FILE *stream) {
    return tcgetpgrp(fileno(stream)) == getpgrp();
}

bool os_terminal_is_utf8(void) {
    return strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
}
