/* A daemon's session as a source in the CLI: whole, or only the frames that a command reads. */
#ifndef FRAMEWATCH_REMOTE_SESSION_H
#define FRAMEWATCH_REMOTE_SESSION_H

#include "console_client.h"
#include "source.h"

/* Fetches every frame now, so the source outlives the daemon. */
source *remote_session_fetch(const console_client *console, const char *spelling, fault *error);

/* Fetches frames as they are scanned. Unless `section_name` is null, a scan may leave out frames
 * that are not in that section. The source borrows `console` and `section_name`. */
source *remote_session_open(const console_client *console, const char *spelling,
                            const char *section_name, fault *error);

#endif
