/* Reads memory of this process that may be unmapped at any moment, such as a fiber's stack or a
 * library's tables. The kernel does the reading, so a bad address is an error and not a crash. */
#ifndef FRAMEWATCH_OWN_MEMORY_H
#define FRAMEWATCH_OWN_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* False if the system allows no way to do it. */
bool fwi_own_memory_prepare(void);
/* Returns how many bytes it could read from the start. Safe in a signal handler, but for errno. */
size_t fwi_own_memory_read(void *target, uint64_t address, size_t bytes);

#endif
