#include "daemon_usage.h"

#define SETTING(name, value, kind, member, help) {name, value, help, 0},
#define SETTING_OR(fallback, name, value, kind, member, help)                                      \
    {name, value, help " (default " fallback ")", 0},

static const flag FLAGS[] = {
#include "daemon_flags.inc"
    {0},
};

const program_usage DAEMON_USAGE = {
    .name = "framewatchd",
    .about = "Receives games' frames, stores them, and serves the console that 'framewatch' talks "
             "to. It needs no flags. Ctrl-C stops it.",
    .flags = FLAGS,
    .accepts = ACCEPTS_ANY_DASHES,
};
