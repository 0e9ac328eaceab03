/* What the daemon's flags say, with the defaults filled in. */
#ifndef FRAMEWATCH_SETTINGS_H
#define FRAMEWATCH_SETTINGS_H

#include "buffer.h"
#include "log.h"
#include "registry.h"

typedef struct {
    char **items;
    size_t count;
} text_list;

/* Owns its strings, which are null where no flag was given and there is no default. */
typedef struct {
    text_list listen;
    text_list console;
    char *http;
    char *data;
    char *token_file;
    char *console_token_file;
    char *tls_certificate;
    char *tls_key;
    bool lan;
    bool no_auth;
    int64_t keep_bytes;
    int64_t keep_us;
    session_limits limits;
    int64_t most_sessions;
    int64_t most_connections;
    log_level log_level;
    bool help;
    bool version;
} settings;

/* `words` are the arguments after the program's name. Free the result even after a failure. */
bool settings_parse(char *const *words, size_t count, settings *out, fault *error);
void settings_free(settings *self);
void settings_help(buffer *out);

#endif
