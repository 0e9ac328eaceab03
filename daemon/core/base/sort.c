#include "sort.h"

#include <stdlib.h>

static _Thread_local sort_order current_order;
static _Thread_local void *current_context;

static int compare(const void *left, const void *right) {
    return current_order(left, right, current_context);
}

void sort_with(void *items, size_t count, size_t size, sort_order order, void *context) {
    current_order = order;
    current_context = context;
    qsort(items, count, size, compare);
}
