/* Which web pages may send frames. A browser lets any page open a WebSocket to loopback, and says
 * in the Origin header whose page it is. */
#ifndef FRAMEWATCH_ORIGINS_H
#define FRAMEWATCH_ORIGINS_H

#include "settings.h"

/* Checks a value of --allow-origin. */
bool origin_check(const char *text, fault *error);

/* Whether it is this machine's, is listed in --allow-origin, or has a token to get past anyway. */
bool origin_is_allowed(const settings *chosen, const char *origin);

#endif
