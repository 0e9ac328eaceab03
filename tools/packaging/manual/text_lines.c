#include "text_lines.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool text_lines_read(const char *path, text_list *out, fault *error) {
    *out = (text_list){0};
    FILE *file = fopen(path, "r");
    if (!file) {
        return fail(error, FAULT_INPUT, "cannot read %s: %s", path, strerror(errno));
    }
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, file) >= 0;) {
        line[strcspn(line, "\r\n")] = '\0';
        text_list_add(out, line);
    }
    free(line);
    fclose(file);
    return true;
}
