/* Names that a source in the CLI does not carry itself. */
#ifndef FRAMEWATCH_LATER_NAMES_H
#define FRAMEWATCH_LATER_NAMES_H

#include "console_client.h"
#include "source.h"

/* Asks the daemon for the names of a session's addresses, or with 0 of a file's. If it cannot be
 * asked, they stay as they are. */
void names_from_daemon(const console_client *console, int64_t session, symbol_table *wanted);

/* Takes over a file's source. What the file left unnamed is then sought in the symbols that were
 * added since: on this machine, and then in the daemon. The console is borrowed. */
source *with_later_names(source *file, const console_client *console);

#endif
