#include "places.h"

#include "alloc.h"
#include "buffer.h"
#include "quantity.h"
#include "text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The XDG specification has a relative path ignored. */
static const char *folder_from_environment(const char *variable) {
    const char *path = getenv(variable);
    return path && path[0] == '/' ? path : NULL;
}

static bool make_private_folder(const char *path, fault *error) {
    struct stat status;
    if ((mkdir(path, 0700) != 0 && errno != EEXIST) || lstat(path, &status) != 0) {
        return fail(error, FAULT_STORAGE, "cannot make the folder %s: %s", quote(path).text,
                    strerror(errno));
    }
    if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid() || (status.st_mode & 0022)) {
        return fail(error, FAULT_DENIED,
                    "%s is not a folder that only this user can write to; remove it, or set "
                    "XDG_RUNTIME_DIR",
                    quote(path).text);
    }
    return true;
}

char *places_socket(const char *name, fault *error) {
    buffer path = {0};
    const char *runtime = folder_from_environment("XDG_RUNTIME_DIR");
    /* `su` keeps the variable of the user who ran it, whose folder is closed to this one. */
    if (runtime && access(runtime, W_OK) == 0) {
        buffer_printf(&path, "%s/framewatch", runtime);
    } else {
        buffer_printf(&path, "/tmp/framewatch-%u", (unsigned)geteuid());
    }
    if (!make_private_folder(path.bytes, error)) {
        buffer_free(&path);
        return NULL;
    }
    buffer_printf(&path, "/%s", name);
    return path.bytes;
}

char *places_data_folder(fault *error) {
    buffer path = {0};
    const char *state = folder_from_environment("XDG_STATE_HOME");
    const char *home = folder_from_environment("HOME");
    if (state) {
        buffer_printf(&path, "%s/framewatch", state);
    } else if (home) {
        buffer_printf(&path, "%s/.local/state/framewatch", home);
    } else {
        fail(error, FAULT_USAGE, "neither XDG_STATE_HOME nor HOME is set; name a data folder");
    }
    return path.bytes;
}

bool places_make_data_folder(const char *folder, fault *error) {
    char *path = alloc_text(folder);
    for (char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700); /* a failure shows in the last one */
        *slash = '/';
    }
    free(path);
    return mkdir(folder, 0700) == 0 || errno == EEXIST ||
           fail(error, FAULT_STORAGE, "cannot make the data folder %s: %s", quote(folder).text,
                strerror(errno));
}

bool console_address_parse(const char *text, console_address *address, fault *error) {
    *address = (console_address){.is_path = strchr(text, '/') != NULL};
    if (strstr(text, "://")) {
        return fail(error, FAULT_USAGE,
                    "%s is a URL, as games use; a console's address is a path or HOST:PORT",
                    quote(text).text);
    }
    if (address->is_path) {
        if (strlen(text) >= sizeof address->path) {
            return fail(error, FAULT_LIMIT, "the socket path %s is longer than %zu bytes",
                        quote(text).text, sizeof address->path - 1);
        }
        snprintf(address->path, sizeof address->path, "%s", text);
        return true;
    }
    const char *colon = strrchr(text, ':');
    size_t length = colon ? (size_t)(colon - text) : 0;
    int64_t port = 0;
    if (length == 0 || length >= sizeof address->host ||
        !parse_integer(colon + 1, 0, UINT16_MAX, &port, error)) {
        return fail(error, FAULT_USAGE,
                    "%s is neither HOST:PORT nor a path; write ./NAME for a socket in this folder",
                    quote(text).text);
    }
    size_t bracket = text[0] == '[' && colon[-1] == ']';
    memcpy(address->host, text + bracket, length - 2 * bracket);
    snprintf(address->port, sizeof address->port, "%u", (uint16_t)port);
    return true;
}
