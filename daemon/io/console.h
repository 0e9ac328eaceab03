/* The console's sockets. Each connection has one line worked on, or one answer being written, at a
 * time, so a peer that floods or never reads holds up only itself. */
#ifndef FRAMEWATCH_CONSOLE_H
#define FRAMEWATCH_CONSOLE_H

#include "service.h"

typedef struct console console;

console *console_new(uv_loop_t *loop, service *commands);
/* A socket's path must have been claimed. Adds what was bound to the service's consoles. */
bool console_listen(console *self, const char *address, fault *error);
void console_stop(console *self);
/* After the loop has run out. */
void console_free(console *self);

#endif
