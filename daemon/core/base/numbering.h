/* Numbers distinct keys from 0, in the order in which they are first seen, so that what belongs to
 * each key can be kept in a plain array. A zeroed one is empty. */
#ifndef FRAMEWATCH_NUMBERING_H
#define FRAMEWATCH_NUMBERING_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    void *tree;
    size_t count;
} numbering;

/* A new key is copied, and gets the number that `count` had. */
size_t numbering_add(numbering *keys, const void *key, size_t length);
bool numbering_find(const numbering *keys, const void *key, size_t length, size_t *number);
/* Leaves it empty. */
void numbering_free(numbering *keys);

#endif
