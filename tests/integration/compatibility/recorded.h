/* The recorded messages of tests/data/wire, and sending them with none of the project's code. */
#ifndef FRAMEWATCH_RECORDED_H
#define FRAMEWATCH_RECORDED_H

#include "buffer.h"
#include "harness.h"

/* A file that holds the token of the recorded batches, for --token-file. */
const char *recorded_token_file(void);
/* NAME.msgpack. The caller frees it. */
buffer recorded_bytes(const char *name);
/* Sends that batch, and gives the daemon's reply as JSON, which lasts until the program ends. */
json_t *send_recorded(const test_daemon *daemon, const char *name);
/* Sends NAME-batch-FIRST up to NAME-batch-LAST, each of which must be stored. */
void play_recorded(const test_daemon *daemon, const char *name, int first, int last);

#endif
