/* Exclusive use of the data folder and of socket paths, by lock files. The system releases them
 * however the daemon ends, and a second daemon learns of the first without connecting to it. */
#ifndef FRAMEWATCH_LOCKS_H
#define FRAMEWATCH_LOCKS_H

#include "fault.h"

#include <stddef.h>

typedef struct {
    char *path;
    int file;
} held_lock;

/* A zeroed one holds nothing. */
typedef struct {
    held_lock *held;
    size_t count;
} locks;

/* Makes the folder, and its parents, if need be. */
bool lock_folder(locks *all, const char *folder, fault *error);
/* Removes a socket that a dead daemon left, and refuses any other file at that path. */
bool lock_socket(locks *all, const char *path, fault *error);
void locks_release(locks *all);

#endif
