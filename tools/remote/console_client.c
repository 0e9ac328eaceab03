#include "console_client.h"

#include "shell_words.h"
#include "text.h"

#include <errno.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum {
    /* A daemon greets at once, however busy. A command may then take as long as it needs. */
    GREETING_SECONDS = 10,
    PIECE_READ_BYTES = 64 * 1024,
};

static const char *setting(const char *name) {
    const char *text = getenv(name);
    return text && *text ? text : NULL;
}

console_client console_client_for(const char *address) {
    return (console_client){.address = address ? address : setting("FRAMEWATCH_CONSOLE"),
                            .token = setting("FRAMEWATCH_CONSOLE_TOKEN")};
}

bool console_locate(const console_client *self, console_address *where, fault *error) {
    if (self->address) {
        return console_address_parse(self->address, where, error);
    }
    char *path = places_socket(CONSOLE_SOCKET_NAME, error);
    bool ok = path && console_address_parse(path, where, error);
    free(path);
    return ok;
}

static void limit_waiting(int socket_fd, time_t seconds) {
    struct timeval limit = {.tv_sec = seconds};
    setsockopt(socket_fd, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
    setsockopt(socket_fd, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
}

/* A socket, or -1 with errno set. */
static int connect_to(const struct sockaddr *address, socklen_t length) {
    int socket_fd = socket(address->sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (socket_fd < 0) {
        return -1;
    }
    limit_waiting(socket_fd, GREETING_SECONDS);
    if (connect(socket_fd, address, length) == 0) {
        return socket_fd;
    }
    int cause = errno == EINPROGRESS ? ETIMEDOUT : errno;
    close(socket_fd);
    errno = cause;
    return -1;
}

static int connect_path(const char *path, const char **cause) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", path);
    int socket_fd = connect_to((struct sockaddr *)&address, sizeof address);
    *cause = strerror(errno);
    return socket_fd;
}

static int connect_host(const console_address *where, const char **cause) {
    struct addrinfo *found;
    int result = getaddrinfo(where->host, where->port,
                             &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    if (result) {
        *cause = gai_strerror(result);
        return -1;
    }
    int socket_fd = -1;
    for (const struct addrinfo *each = found; each && socket_fd < 0; each = each->ai_next) {
        socket_fd = connect_to(each->ai_addr, each->ai_addrlen);
        *cause = strerror(errno);
    }
    freeaddrinfo(found);
    return socket_fd;
}

static FILE *open_connection(const console_client *self, fault *error) {
    console_address where;
    if (!console_locate(self, &where, error)) {
        return NULL;
    }
    const char *cause = "";
    int socket_fd = where.is_path ? connect_path(where.path, &cause) : connect_host(&where, &cause);
    FILE *connection = socket_fd < 0 ? NULL : fdopen(socket_fd, "r");
    if (!connection) {
        buffer start = {0};
        if (self->address) {
            buffer_add_text(&start, " --console ");
            words_add_quoted(&start, self->address);
        }
        fail(error, FAULT_CONNECTION,
             "no daemon answers at %s (%s). Start one with `framewatchd%s`, or give another "
             "address with --console.",
             quote(self->address ? self->address : where.path).text, cause, buffer_text(&start));
        buffer_free(&start);
    }
    return connection;
}

/* A failure shows in the answer, which may also say why the daemon stopped listening. */
static void send_text(FILE *connection, const buffer *text) {
    ssize_t count = 0;
    for (size_t sent = 0; sent < text->length && count >= 0; sent += (size_t)count) {
        count = send(fileno(connection), text->bytes + sent, text->length - sent, MSG_NOSIGNAL);
    }
}

static bool refuse_silence(FILE *connection, fault *error) {
    if (ferror(connection) && errno == EAGAIN) {
        return fail(error, FAULT_CONNECTION,
                    "the daemon said nothing for %d s. Check that it is not stopped.",
                    GREETING_SECONDS);
    }
    return fail(error, FAULT_CONNECTION,
                "the daemon hung up before it had answered. See its log, and try again.");
}

/* Before `:framed` takes effect, a daemon refuses in plain text. */
static bool refuse_stranger(const char *line, fault *error) {
    const char prefix[] = "error: ";
    if (strncmp(line, prefix, strlen(prefix)) != 0) {
        return fail(error, FAULT_CONNECTION,
                    "what answers at that address is not a console. Give --console the address "
                    "that framewatchd has for --console, and not the one for games.");
    }
    buffer reason = {0};
    text_add_printable(&reason, line + strlen(prefix));
    fail(error, FAULT_DENIED, "the console refused: %s", buffer_text(&reason));
    buffer_free(&reason);
    return false;
}

static bool read_piece(FILE *connection, size_t length, buffer *out, fault *error) {
    while (length) {
        size_t wanted = length < PIECE_READ_BYTES ? length : PIECE_READ_BYTES;
        if (fread(buffer_reserve(out, wanted), 1, wanted, connection) != wanted) {
            return refuse_silence(connection, error);
        }
        buffer_resize(out, out->length + wanted);
        length -= wanted;
    }
    return true;
}

static bool read_answer(FILE *connection, bool prints, console_answer *answer, fault *error) {
    char line[512];
    while (fgets(line, sizeof line, connection)) {
        line[strcspn(line, "\r\n")] = '\0';
        char *end;
        size_t number = strtoull(line + strcspn(line, " "), &end, 10);
        if (!*end && strncmp(line, "end ", 4) == 0) {
            answer->status = number <= EXIT_INCONCLUSIVE ? (exit_status)number : EXIT_ERROR;
            return true;
        }
        bool is_out = strncmp(line, "out ", 4) == 0;
        if (*end || (!is_out && strncmp(line, "err ", 4) != 0)) {
            return refuse_stranger(line, error);
        }
        if (!read_piece(connection, number, is_out ? &answer->out : &answer->err, error)) {
            return false;
        }
        if (prints && is_out) {
            fputs(buffer_text(&answer->out), stdout);
            fflush(stdout);
            buffer_free(&answer->out);
        }
    }
    return refuse_silence(connection, error);
}

static bool add_line(buffer *out, const char *const *list, size_t count, fault *error) {
    buffer line = {0};
    for (size_t i = 0; i < count; i++) {
        buffer_add_text(&line, i ? " " : "");
        words_add_quoted(&line, list[i]);
    }
    bool ok = true;
    if (strpbrk(buffer_text(&line), "\r\n")) {
        ok = fail(error, FAULT_USAGE, "a console line cannot hold a line break. Remove it.");
    } else if (line.length > CONSOLE_MAX_LINE_BYTES) {
        ok = fail(error, FAULT_LIMIT, "the command is longer than the console's %d bytes.",
                  CONSOLE_MAX_LINE_BYTES);
    }
    buffer_printf(out, "%s\n", buffer_text(&line));
    buffer_free(&line);
    return ok;
}

/* A daemon that does not know the line refuses it, and answers plainly. */
static bool ask_for_style(text_style style, FILE *connection, fault *error) {
    if (!style.unicode && !style.colour) {
        return true;
    }
    buffer line = {0};
    console_answer answer = {0};
    buffer_printf(&line, ":style%s%s\n", style.unicode ? " unicode" : "",
                  style.colour ? " colour" : "");
    send_text(connection, &line);
    bool ok = read_answer(connection, false, &answer, error);
    console_answer_free(&answer);
    buffer_free(&line);
    return ok;
}

static bool greet(const console_client *self, FILE *connection, fault *error) {
    buffer greeting = {0};
    console_answer answer = {0};
    bool ok = !self->token || add_line(&greeting, (const char *[]){":auth", self->token}, 2, error);
    if (ok) {
        buffer_add_text(&greeting, ":framed\n");
        send_text(connection, &greeting);
        ok = read_answer(connection, false, &answer, error) &&
             ask_for_style(self->style, connection, error);
        limit_waiting(fileno(connection), self->patience_s);
    }
    console_answer_free(&answer);
    buffer_free(&greeting);
    return ok;
}

bool console_ask(const console_client *self, const char *const *list, size_t count,
                 console_answer *answer, fault *error) {
    *answer = (console_answer){0};
    buffer line = {0};
    FILE *connection = add_line(&line, list, count, error) ? open_connection(self, error) : NULL;
    bool ok = connection && greet(self, connection, error);
    if (ok) {
        send_text(connection, &line);
        ok = read_answer(connection, self->prints_at_once, answer, error);
    }
    if (connection) {
        fclose(connection);
    }
    buffer_free(&line);
    return ok;
}

void console_answer_free(console_answer *answer) {
    buffer_free(&answer->out);
    buffer_free(&answer->err);
}

static bool adopt_failure(const console_answer *answer, fault *error) {
    const char *text = buffer_text(answer->err.length ? &answer->err : &answer->out);
    json_t *failure = json_loads(text, 0, NULL);
    const char *code_name = "";
    json_unpack(failure, "{s:{s:s,s:s}}", "error", "code", &code_name, "message", &text);
    fault_code code = FAULT_STORAGE;
    while (code > FAULT_USAGE && strcmp(fault_code_name(code), code_name) != 0) {
        code--;
    }
    fail(error, code, "%s", text);
    json_decref(failure);
    return false;
}

bool console_fetch(const console_client *self, const char *const *list, size_t count,
                   buffer *result, fault *error) {
    console_answer answer;
    bool ok = console_ask(self, list, count, &answer, error) &&
              (answer.status != EXIT_ERROR || adopt_failure(&answer, error));
    *result = answer.out;
    buffer_free(&answer.err);
    return ok;
}

json_t *console_fetch_json(const console_client *self, const char *const *list, size_t count,
                           fault *error) {
    buffer text;
    json_t *result = NULL;
    if (console_fetch(self, list, count, &text, error) &&
        !(result = json_loads(buffer_text(&text), 0, NULL))) {
        fail(error, FAULT_CONNECTION, "the daemon's answer to %s is not JSON. Check its version.",
             quote(list[0]).text);
    }
    buffer_free(&text);
    return result;
}
