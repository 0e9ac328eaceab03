#include "settings.h"

#include "alloc.h"
#include "config_file.h"
#include "places.h"
#include "quantity.h"

#include <grp.h>
#include <string.h>

typedef enum {
    KIND_SWITCH,
    KIND_TEXT,
    KIND_LIST,
    KIND_COUNT,
    KIND_SIZE,
    KIND_DURATION,
    KIND_MODE,
    KIND_GROUP,
    KIND_LEVEL,
} setting_kind;

typedef struct {
    const char *name;
    const char *value_name;
    setting_kind kind;
    size_t offset;
    const char *fallback; /* the default, as it would be typed */
    const char *help;
} setting;

#define AT(member) offsetof(settings, member)

static const setting SETTINGS[] = {
    {"listen", "URL", KIND_LIST, AT(listen), NULL,
     "where games connect: tcp://, tls+tcp://, ipc://, or for JavaScript ws:// or wss://.\n"
     "May be repeated (default tcp://127.0.0.1:7420 and a per-user IPC socket)"},
    {"allow-origin", "ORIGIN", KIND_LIST, AT(allowed_origins), NULL,
     "let pages from ORIGIN, such as https://game.example, use the WebSocket. May be\n"
     "repeated (default this machine's pages, or with a token any page that has it)"},
    {"console", "PATH|HOST:PORT", KIND_LIST, AT(console), NULL,
     "where the console is served. May be repeated (default a per-user socket)"},
    {"http", "HOST:PORT|off", KIND_TEXT, AT(http), NULL,
     "where /metrics and the JSON API are served (default " DEFAULT_HTTP_ADDRESS
     ", if it is free)"},
    {"data", "DIR", KIND_TEXT, AT(data), NULL,
     "where sessions are kept (default ~/.local/state/framewatch)"},
    {"lan", NULL, KIND_SWITCH, AT(lan), NULL,
     "let games and browsers on the network in, with a token, and print their URLs"},
    {"token-file", "FILE", KIND_TEXT, AT(token_file), NULL, "games must send the token in FILE"},
    {"console-token-file", "FILE", KIND_TEXT, AT(console_token_file), NULL,
     "HTTP and a console on TCP must be given the token in FILE"},
    {"no-auth", NULL, KIND_SWITCH, AT(no_auth), NULL,
     "no authentication: listen beyond loopback without a token"},
    {"tls-cert", "FILE", KIND_TEXT, AT(tls_certificate), NULL,
     "the PEM certificate chain for tls+tcp:// and wss://"},
    {"tls-key", "FILE", KIND_TEXT, AT(tls_key), NULL, "its private key, if that is another file"},
    {"socket-mode", "MODE", KIND_MODE, AT(socket_mode), NULL,
     "who may use the games' IPC sockets (default 0600, or 0660 with a group)"},
    {"socket-group", "GROUP", KIND_GROUP, AT(socket_group), NULL, "their group, by name or number"},
    {"keep-size", "SIZE", KIND_SIZE, AT(keep_bytes), "2GB",
     "remove the oldest frames past this size; 0 for no limit"},
    {"keep-age", "DURATION", KIND_DURATION, AT(keep_us), "30d",
     "remove frames older than this; 0 for no limit"},
    {"hang", "DURATION", KIND_DURATION, AT(limits.hang_us), "2s",
     "a session whose open frame is this old is hung"},
    {"loading-hang", "DURATION", KIND_DURATION, AT(limits.loading_hang_us), "60s",
     "the same, in a loading section"},
    {"lost", "DURATION", KIND_DURATION, AT(limits.lost_us), "15s",
     "a session that is silent for this long is lost"},
    {"alert", "RULE", KIND_LIST, AT(alerts), NULL,
     "raise an alert while this holds of a session's window. May be repeated.\n"
     "For example: 'p99_ms > 50 for 30s where app=arena,region=eu'"},
    {"alert-command", "COMMAND", KIND_TEXT, AT(alert_command), NULL,
     "run this, with no shell, as an alert fires or resolves; its input is JSON"},
    {"alert-timeout", "DURATION", KIND_DURATION, AT(alert_timeout_us), "30s",
     "kill that command after this long"},
    {"max-label-sets", "N", KIND_COUNT, AT(limits.most_groups), "500",
     "the most combinations of app, build and server in /metrics"},
    {"max-sessions", "N", KIND_COUNT, AT(most_sessions), "10000",
     "the most sessions that may run at once"},
    {"max-connections", "N", KIND_COUNT, AT(most_connections), "10000",
     "the most connections from games"},
    {"log-level", "LEVEL", KIND_LEVEL, AT(log_level), "info", "error, warning, info or debug"},
    {"config", "FILE", KIND_TEXT, AT(config), NULL,
     "read 'NAME = VALUE' lines, named as these flags are, which override them.\n"
     "SIGHUP reloads the alerts' settings and the log level"},
    {"check-config", NULL, KIND_SWITCH, AT(check_config), NULL, "only check the settings"},
    {"version", NULL, KIND_SWITCH, AT(version), NULL, "print the version"},
    {"help", NULL, KIND_SWITCH, AT(help), NULL, "print this"},
};

static bool parse_switch(const char *text, bool *is_on, fault *error) {
    *is_on = !text[0] || strcmp(text, "true") == 0;
    return *is_on || strcmp(text, "false") == 0 ||
           fail(error, FAULT_USAGE, "write true or false, not %s", quote(text).text);
}

static bool parse_mode(const char *text, int64_t *mode, fault *error) {
    *mode = strtol(text, NULL, 8);
    return (!text[strspn(text, "01234567")] && *mode <= 0777 && (*mode & 0600) == 0600) ||
           fail(error, FAULT_USAGE, "%s is not a mode from 0600 to 0777", quote(text).text);
}

static bool parse_group(const char *text, int64_t *group, fault *error) {
    const struct group *named = getgrnam(text);
    *group = named ? named->gr_gid : 0;
    return named || parse_integer(text, 0, UINT32_MAX - 1, group, error) ||
           fail(error, FAULT_NOT_FOUND, "there is no group %s", quote(text).text);
}

static bool assign(settings *self, const setting *which, const char *text, fault *error) {
    void *field = (char *)self + which->offset;
    text_list *list = field;
    switch (which->kind) {
    case KIND_SWITCH:
        return parse_switch(text, field, error);
    case KIND_TEXT:
        free(*(char **)field);
        *(char **)field = alloc_text(text);
        return true;
    case KIND_LIST:
        APPEND(list->items, list->count, alloc_text(text));
        return true;
    case KIND_COUNT:
        return parse_integer(text, 1, INT32_MAX, field, error);
    case KIND_SIZE:
        return parse_size(text, field, error);
    case KIND_DURATION:
        return parse_duration(text, field, error);
    case KIND_MODE:
        return parse_mode(text, field, error);
    case KIND_GROUP:
        return parse_group(text, field, error);
    default:
        return log_level_parse(text, field, error);
    }
}

static const setting *find_setting(const char *word, fault *error) {
    const char *name = strcmp(word, "-h") == 0 ? "help" : word + strspn(word, "-");
    phrase typed = phrase_of("%.*s", (int)strcspn(name, "="), name);
    suggestion nearest = {.typed = typed.text};
    for (size_t i = 0; i < COUNT_OF(SETTINGS); i++) {
        if (word[0] == '-' && strcmp(SETTINGS[i].name, typed.text) == 0) {
            return &SETTINGS[i];
        }
        suggestion_offer(&nearest, SETTINGS[i].name);
    }
    /* Without its value, which may be a token that was meant for some other flag. */
    fail(error, FAULT_USAGE, "there is no flag %s.%s --help lists them.",
         quote(phrase_of("%.*s", (int)strcspn(word, "="), word).text).text,
         suggestion_phrase(&nearest, "--").text);
    return NULL;
}

static bool take_flags(char *const *words, size_t count, settings *out, fault *error) {
    for (size_t at = 0; at < count; at++) {
        const setting *which = find_setting(words[at], error);
        if (!which) {
            return false;
        }
        const char *equals = strchr(words[at], '=');
        if (equals && !which->value_name) {
            return fail(error, FAULT_USAGE, "--%s takes no value", which->name);
        }
        const char *text = equals ? equals + 1 : "";
        if (!equals && which->value_name && at + 1 < count &&
            strncmp(words[at + 1], "--", 2) != 0) {
            text = words[++at];
        }
        if (which->value_name && !text[0]) {
            return fail(error, FAULT_USAGE, "--%s needs a value: --%s %s", which->name, which->name,
                        which->value_name);
        }
        if (!assign(out, which, text, error)) {
            return fail_within(error, "--%s", which->name);
        }
    }
    return true;
}

static bool take_line(void *context, const char *name, const char *text, fault *error) {
    const setting *which = find_setting(phrase_of("--%s", name).text, error);
    if (!which) {
        return false;
    }
    if (which->offset == AT(config) || which->offset >= AT(check_config)) {
        return fail(error, FAULT_USAGE, "--%s is only for the command line", which->name);
    }
    if (which->value_name && !text[0]) {
        return fail(error, FAULT_USAGE, "write %s = %s", which->name, which->value_name);
    }
    return assign(context, which, text, error) || fail_within(error, "%s", which->name);
}

/* The defaults, then the file if there is one, then the flags. */
static bool take_all(const char *config, char *const *words, size_t count, settings *out,
                     fault *error) {
    *out = (settings){.words = words, .word_count = count, .socket_group = -1};
    for (size_t i = 0; i < COUNT_OF(SETTINGS); i++) {
        if (SETTINGS[i].fallback && !assign(out, &SETTINGS[i], SETTINGS[i].fallback, error)) {
            return false;
        }
    }
    return (!config || config_file_read(config, take_line, out, error)) &&
           take_flags(words, count, out, error);
}

static bool add_default_socket(text_list *list, const char *scheme, const char *name,
                               fault *error) {
    char *path = places_socket(name, error);
    if (!path) {
        return false;
    }
    buffer address = {0};
    buffer_printf(&address, "%s%s", scheme, path);
    APPEND(list->items, list->count, address.bytes);
    free(path);
    return true;
}

static bool fill_places(settings *self, fault *error) {
    if (self->listen.count == 0) {
        APPEND(self->listen.items, self->listen.count,
               alloc_text(self->lan ? "tcp://0.0.0.0:7420" : "tcp://127.0.0.1:7420"));
        if (self->lan) {
            APPEND(self->listen.items, self->listen.count, alloc_text("ws://0.0.0.0:7421"));
        }
        if (!add_default_socket(&self->listen, "ipc://", GAME_SOCKET_NAME, error)) {
            return false;
        }
    }
    if (self->console.count == 0 &&
        !add_default_socket(&self->console, "", CONSOLE_SOCKET_NAME, error)) {
        return false;
    }
    self->data = self->data ? self->data : places_data_folder(error);
    return self->data != NULL;
}

bool settings_parse(char *const *words, size_t count, settings *out, fault *error) {
    bool ok = take_all(NULL, words, count, out, error);
    if (ok && out->config) {
        settings flags = *out;
        ok = take_all(flags.config, words, count, out, error);
        settings_free(&flags);
    }
    if (!ok) {
        return false;
    }
    if (out->socket_mode == 0) {
        out->socket_mode = out->socket_group < 0 ? 0600 : 0660;
    }
    if (out->alert_timeout_us == 0) {
        return fail(error, FAULT_USAGE, "--alert-timeout must be more than 0");
    }
    if (out->limits.hang_us == 0 || out->limits.loading_hang_us == 0 || out->limits.lost_us == 0) {
        return fail(error, FAULT_USAGE, "--hang, --loading-hang and --lost must be more than 0");
    }
    return out->help || out->version || fill_places(out, error);
}

bool settings_want_game_token(const settings *self) {
    return self->token_file || (self->lan && !self->no_auth);
}

void text_list_free(text_list *list) {
    while (list->count > 0) {
        free(list->items[--list->count]);
    }
    free(list->items);
}

void settings_free(settings *self) {
    for (size_t i = 0; i < COUNT_OF(SETTINGS); i++) {
        void *field = (char *)self + SETTINGS[i].offset;
        if (SETTINGS[i].kind == KIND_TEXT) {
            free(*(char **)field);
        } else if (SETTINGS[i].kind == KIND_LIST) {
            text_list_free(field);
        }
    }
    *self = (settings){0};
}

void settings_help(buffer *out) {
    buffer_add_text(out, "Usage: framewatchd [FLAG]...\n\n"
                         "Receives games' frames, stores them, and serves the console that\n"
                         "'framewatch' talks to. It needs no flags. Ctrl-C stops it.\n\n");
    for (size_t i = 0; i < COUNT_OF(SETTINGS); i++) {
        const setting *one = &SETTINGS[i];
        buffer_printf(out, "--%s%s%s", one->name, one->value_name ? " " : "",
                      one->value_name ? one->value_name : "");
        for (const char *line = one->help; *line; line += *line == '\n') {
            int length = (int)strcspn(line, "\n");
            buffer_printf(out, "\n    %.*s", length, line);
            line += length;
        }
        buffer_printf(out, "%s\n",
                      one->fallback ? phrase_of(" (default %s)", one->fallback).text : "");
    }
}
