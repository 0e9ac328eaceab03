#include "web_files.h"

#include <string.h>

const web_file *web_file_named(const char *name) {
    const web_file *file = WEB_FILES;
    while (file->name && strcmp(file->name, name) != 0) {
        file++;
    }
    return file->name ? file : NULL;
}

const char *web_file_type(const web_file *file) {
    return strstr(file->name, ".js")    ? "text/javascript; charset=utf-8"
           : strstr(file->name, ".css") ? "text/css; charset=utf-8"
                                        : "text/html; charset=utf-8";
}
