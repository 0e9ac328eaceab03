/* The daemon's command line. It stands apart so that completion and the manual can link it. */
#ifndef FRAMEWATCH_DAEMON_USAGE_H
#define FRAMEWATCH_DAEMON_USAGE_H

#include "flags.h"

#define DEFAULT_HTTP_ADDRESS "127.0.0.1:7422"
#define DEFAULT_KEEP_SYMBOLS "4GB"

/* Its flags are the rows of daemon_flags.inc, in order. */
extern const program_usage DAEMON_USAGE;

#endif
