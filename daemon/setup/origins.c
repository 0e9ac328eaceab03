#include "origins.h"

#include "addresses.h"
#include "os_libc.h"

#include <ctype.h>
#include <string.h>
#include <uv.h>

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyz0123456789.-_"

typedef struct {
    phrase scheme;
    phrase host; /* without brackets */
    phrase port; /* empty for the scheme's own, as browsers write it */
} origin_parts;

/* SCHEME://HOST[:PORT][/], in any case. */
static bool take_apart(const char *text, origin_parts *parts) {
    phrase lower = phrase_of("%s", text);
    for (char *at = lower.text; *at; at++) {
        *at = (char)tolower((unsigned char)*at);
    }
    const char *divider = strstr(lower.text, "://");
    if (!divider || divider == lower.text || strlen(text) >= sizeof lower.text) {
        return false;
    }
    bool is_bracketed = divider[3] == '[';
    const char *host = divider + 3 + is_bracketed;
    size_t host_length = strspn(host, is_bracketed ? "0123456789abcdef:." : NAME_CHARACTERS);
    if (host_length == 0 || (is_bracketed && host[host_length] != ']')) {
        return false;
    }
    const char *port = host + host_length + is_bracketed;
    size_t port_length = *port == ':' ? 1 + strspn(port + 1, "0123456789") : 0;
    parts->scheme = phrase_of("%.*s", (int)(divider - lower.text), lower.text);
    parts->host = phrase_of("%.*s", (int)host_length, host);
    parts->port = phrase_of("%.*s", (int)port_length, port);
    phrase usual = phrase_of("%s%s", parts->scheme.text, parts->port.text);
    if (strcmp(usual.text, "http:80") == 0 || strcmp(usual.text, "https:443") == 0) {
        parts->port.text[0] = '\0';
    }
    return port_length != 1 && (!port[port_length] || strcmp(port + port_length, "/") == 0);
}

/* By its spelling alone: anyone can make a name of theirs resolve to 127.0.0.1. Browsers keep
 * everything under .localhost on loopback. */
static bool is_this_machine(const char *host) {
    struct in6_addr digits;
    if (uv_inet_pton(AF_INET, host, &digits) == 0 || uv_inet_pton(AF_INET6, host, &digits) == 0) {
        return host_is_loopback(host);
    }
    const char *last_dot = strrchr(host, '.');
    return strcmp(last_dot ? last_dot + 1 : host, "localhost") == 0;
}

static bool matches(const char *allowed, const char *origin) {
    origin_parts left, right;
    return strcmp(allowed, "*") == 0 || strcmp(allowed, origin) == 0 ||
           (take_apart(allowed, &left) && take_apart(origin, &right) &&
            strcmp(left.scheme.text, right.scheme.text) == 0 &&
            strcmp(left.host.text, right.host.text) == 0 &&
            strcmp(left.port.text, right.port.text) == 0);
}

bool origin_check(const char *text, fault *error) {
    origin_parts parts;
    return strcmp(text, "*") == 0 || strcmp(text, "null") == 0 || take_apart(text, &parts) ||
           fail(error, FAULT_USAGE,
                "--allow-origin takes SCHEME://HOST[:PORT] with no path, such as "
                "https://game.example, or null, or '*', not %s",
                quote(text).text);
}

bool origin_is_allowed(const settings *chosen, const char *origin) {
    origin_parts parts;
    /* No site can make a browser say file://, as Electron does. Any can make it say null, from a
     * sandboxed frame. */
    bool is_allowed = settings_want_game_token(chosen) || strcasecmp(origin, "file://") == 0 ||
                      (take_apart(origin, &parts) && is_this_machine(parts.host.text));
    for (size_t i = 0; !is_allowed && i < chosen->allowed_origins.count; i++) {
        is_allowed = matches(chosen->allowed_origins.items[i], origin);
    }
    return is_allowed;
}
