/* The heap's part of os_resources.h. Only glibc has these settings, or needs them. */
#include "os_resources.h"

#include <malloc.h>

void os_heap_keep_small(void) {
#ifdef __GLIBC__
    /* Left to itself, glibc raises this after a large query, and keeps the next one's memory. */
    mallopt(M_MMAP_THRESHOLD, 128 * 1024);
    /* That also fixes this at 128 KiB, where each large batch would fault its pages in anew. */
    mallopt(M_TRIM_THRESHOLD, 1024 * 1024);
#endif
}

void os_heap_give_back(void) {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}
