#include "numbering.h"

#include "alloc.h"
#include "os_libc.h"

#include <string.h>

typedef struct {
    const void *bytes; /* in the tree, they follow the struct */
    size_t length;
    size_t number;
} numbered_key;

static int compare_keys(const void *left, const void *right) {
    const numbered_key *a = left, *b = right;
    if (a->length != b->length) {
        return a->length < b->length ? -1 : 1;
    }
    return memcmp(a->bytes, b->bytes, a->length);
}

bool numbering_find(const numbering *keys, const void *key, size_t length, size_t *number) {
    numbered_key **found = tfind(&(numbered_key){key, length, 0}, &keys->tree, compare_keys);
    if (found) {
        *number = (*found)->number;
    }
    return found != NULL;
}

size_t numbering_add(numbering *keys, const void *key, size_t length) {
    size_t number = keys->count;
    if (!numbering_find(keys, key, length, &number)) {
        numbered_key *added = alloc_resize(NULL, sizeof *added + length, 1);
        *added = (numbered_key){memcpy(added + 1, key, length), length, keys->count++};
        alloc_checked(tsearch(added, &keys->tree, compare_keys));
    }
    return number;
}

void numbering_free(numbering *keys) {
    while (keys->tree) {
        numbered_key *root = *(numbered_key **)keys->tree;
        tdelete(root, &keys->tree, compare_keys);
        free(root);
    }
    keys->count = 0;
}
