/* The demo's command line. */
#ifndef FRAMEWATCH_DEMO_OPTIONS_H
#define FRAMEWATCH_DEMO_OPTIONS_H

#include "objects.h"
#include "scenes.h"

typedef struct {
    const scene *scene;
    double seconds; /* the game ends at whichever of these two comes first */
    double frames;
    const char *url;
    const char *server; /* the tag, or null */
    double lag_ms;
    double hang_seconds;
    double calm_seconds; /* before the lag and the hang */
    heap_reporting heap;
    bool quiet;
} demo_options;

/* Exits after --help, or with a message if the command line is wrong. */
demo_options read_options(int count, char **arguments);

#endif
