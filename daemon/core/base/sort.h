/* qsort() with a context, which each C library spells differently. */
#ifndef FRAMEWATCH_SORT_H
#define FRAMEWATCH_SORT_H

#include <stddef.h>

typedef int (*sort_order)(const void *left, const void *right, void *context);

/* `order` must not sort. */
void sort_with(void *items, size_t count, size_t size, sort_order order, void *context);

#endif
