/* A list that an item leaves in constant time. Each item holds its own node. */
#ifndef FRAMEWATCH_LINKED_LIST_H
#define FRAMEWATCH_LINKED_LIST_H

#include <stddef.h>

typedef struct linked_node {
    struct linked_node *previous, *next;
    void *item;
} linked_node;

/* A zeroed one is empty. */
typedef struct {
    linked_node *first, *last;
} linked_list;

static inline void linked_append(linked_list *list, linked_node *node, void *item) {
    *node = (linked_node){.previous = list->last, .item = item};
    *(list->last ? &list->last->next : &list->first) = node;
    list->last = node;
}

static inline void linked_remove(linked_list *list, linked_node *node) {
    *(list->first == node ? &list->first : &node->previous->next) = node->next;
    *(list->last == node ? &list->last : &node->next->previous) = node->previous;
}

#endif
