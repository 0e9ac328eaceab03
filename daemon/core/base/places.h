/* Where the daemon and the CLI meet by default, and how a console's address is spelled. */
#ifndef FRAMEWATCH_PLACES_H
#define FRAMEWATCH_PLACES_H

#include "fault.h"

/* Each returns a path that the caller frees. */

/* `name` in the per-user folder for sockets. Makes the folder, and refuses one that another user
 * could write to. */
char *places_socket(const char *name, fault *error);
/* The per-user folder for data. It may not exist yet. */
char *places_data_folder(fault *error);

/* Makes a data folder and those above it, for this user alone, unless they exist. */
bool places_make_data_folder(const char *folder, fault *error);

#define CONSOLE_SOCKET_NAME "console.sock"
#define GAME_SOCKET_NAME "frames.sock"

typedef struct {
    bool is_path;
    char path[108]; /* the most that a Unix socket takes */
    char host[256]; /* without an IPv6 address's brackets */
    char port[6];
} console_address;

/* A word with a `/` is a path, and anything else is HOST:PORT. */
bool console_address_parse(const char *text, console_address *address, fault *error);

#endif
