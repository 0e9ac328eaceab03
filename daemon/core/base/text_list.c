#include "text_list.h"

#include "alloc.h"

#include <string.h>

void text_list_add(text_list *list, const char *text) {
    APPEND(list->items, list->count, alloc_text(text));
}

void text_list_add_once(text_list *list, const char *text) {
    if (!text_list_has(list, text)) {
        text_list_add(list, text);
    }
}

bool text_list_has(const text_list *list, const char *text) {
    for (size_t i = 0; i < list->count; i++) {
        if (strcmp(list->items[i], text) == 0) {
            return true;
        }
    }
    return false;
}

void text_list_free(text_list *list) {
    while (list->count > 0) {
        free(list->items[--list->count]);
    }
    free(list->items);
}
