#include "text_lines.h"

#include "alloc.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

bool text_lines_read(const char *path, text_lines *out, fault *error) {
    *out = (text_lines){0};
    FILE *file = fopen(path, "r");
    if (!file) {
        return fail(error, FAULT_INPUT, "cannot read %s: %s", path, strerror(errno));
    }
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, file) >= 0;) {
        line[strcspn(line, "\r\n")] = '\0';
        APPEND(out->items, out->count, alloc_text(line));
    }
    free(line);
    fclose(file);
    return true;
}

void text_lines_free(text_lines *self) {
    while (self->count) {
        free(self->items[--self->count]);
    }
    free(self->items);
}
