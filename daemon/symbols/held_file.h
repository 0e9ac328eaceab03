/* Opens a game's file without trusting the file system to answer, as one on a network may not. */
#ifndef FRAMEWATCH_HELD_FILE_H
#define FRAMEWATCH_HELD_FILE_H

#include "regular_file.h"

/* Closed if it fails or takes over a moment. While such a call is stuck, every other fails at once.
 */
regular_file held_file_open(const char *path);

#endif
