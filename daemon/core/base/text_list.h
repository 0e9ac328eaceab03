/* A list that owns its strings. A zeroed one is empty. */
#ifndef FRAMEWATCH_TEXT_LIST_H
#define FRAMEWATCH_TEXT_LIST_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    char **items;
    size_t count;
} text_list;

/* Both add a copy. The second does nothing if the list has that text already. */
void text_list_add(text_list *list, const char *text);
void text_list_add_once(text_list *list, const char *text);
bool text_list_has(const text_list *list, const char *text);
void text_list_free(text_list *list);

#endif
