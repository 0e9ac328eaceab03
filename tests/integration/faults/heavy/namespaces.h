/* Namespaces of the test's own, which vanish with it. */
#ifndef FRAMEWATCH_NAMESPACES_H
#define FRAMEWATCH_NAMESPACES_H

#include "host_tools.h"

/* These addresses exist only on the link between the two hosts. */
#define DAEMON_HOST "192.0.2.1"
#define GAME_HOST "192.0.2.2"
#define GAME_OTHER_HOST "192.0.2.3"

/* Moves the process into a new namespace, or exits with the status of a skipped test. */
void enter_namespace_or_skip(int kind);

/* Makes two hosts, joined by a link that is `eth0` in both, and enters the game's. */
void hosts_make(void);
/* The calling thread, and whatever it starts, is on that host from here on. */
void on_daemon_host(void);
void on_game_host(void);

#endif
