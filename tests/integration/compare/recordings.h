/* Small recordings of one game, with one thing changed. */
#ifndef FRAMEWATCH_RECORDINGS_H
#define FRAMEWATCH_RECORDINGS_H

#include "harness.h"

/* A zeroed one is 1,200 frames of about 3 ms of update and 4 ms of render, uncapped. */
typedef struct {
    int frames;
    double slowdown;  /* of both phases */
    double render_ms; /* added, along with twice the draw calls */
    bool vsync;
    bool busy; /* it reports the sum of its phases as busy time too */
    bool drops;
    bool slow_boss; /* the second half, the section `boss`, renders for twice as long */
    const char *render_name;
} recording;

/* The path of a new CSV file. */
const char *record(recording how);

/* Runs the CLI with --json, expecting this exit status. */
json_t *verdict_json(const test_daemon *daemon, int status, const char *const *arguments);
/* The object of the array `list` whose `name` is this. */
json_t *named(const json_t *reply, const char *list, const char *name);

#endif
