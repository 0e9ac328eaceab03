/* The demo's command line. It stands apart so that completion and the manual can link it. */
#ifndef FRAMEWATCH_DEMO_USAGE_H
#define FRAMEWATCH_DEMO_USAGE_H

#include "flags.h"

/* As they would be typed. */
#define DEFAULT_SECONDS "10"
#define DEFAULT_CALM_SECONDS "1"
#define DEFAULT_SERVER "demo-1"

extern const program_usage DEMO_USAGE;

#endif
