/* Exclusive use of the data folder and of socket paths, by lock files. The system releases them
 * however the daemon ends, and a second daemon learns of the first without connecting to it. */
#ifndef FRAMEWATCH_CLAIMS_H
#define FRAMEWATCH_CLAIMS_H

#include "fault.h"

#include <stddef.h>

typedef struct {
    char *path;
    int file;
} claim;

/* A zeroed one holds nothing. */
typedef struct {
    claim *held;
    size_t count;
} claims;

/* Makes the folder, and its parents, if need be. */
bool claim_folder(claims *all, const char *folder, fault *error);
/* Removes a socket that a dead daemon left, and refuses any other file at that path. */
bool claim_socket(claims *all, const char *path, fault *error);
void claims_release(claims *all);

#endif
