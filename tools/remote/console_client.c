#include "console_client.h"

#include "os_connection.h"
#include "shell_words.h"
#include "text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

bool console_address_of(const console_client *self, console_address *where, fault *error) {
    if (self->address) {
        return console_address_parse(self->address, where, error);
    }
    char *path = places_socket(CONSOLE_SOCKET_NAME, error);
    bool ok = path && console_address_parse(path, where, error);
    free(path);
    return ok;
}

static os_connection *open_connection(const console_client *self, fault *error) {
    console_address where;
    if (!console_address_of(self, &where, error)) {
        return NULL;
    }
    const char *cause = "";
    os_connection *connection = os_connect(&where, GREETING_SECONDS, &cause);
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

static bool refuse_silence(os_connection *connection, fault *error) {
    if (os_connection_timed_out(connection)) {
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

static bool read_piece(os_connection *connection, size_t length, buffer *out, fault *error) {
    while (length) {
        size_t wanted = length < PIECE_READ_BYTES ? length : PIECE_READ_BYTES;
        if (!os_receive(connection, buffer_reserve(out, wanted), wanted)) {
            return refuse_silence(connection, error);
        }
        buffer_resize(out, out->length + wanted);
        length -= wanted;
    }
    return true;
}

static bool read_answer(os_connection *connection, bool prints, console_answer *answer,
                        fault *error) {
    char line[512];
    while (os_receive_line(connection, line, sizeof line)) {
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

/* For lines that set up the connection. A daemon that does not know one refuses it, which is no
 * failure. */
static bool set_up(os_connection *connection, buffer *lines, fault *error) {
    console_answer answer = {0};
    os_send(connection, lines);
    buffer_resize(lines, 0);
    bool ok = read_answer(connection, false, &answer, error);
    console_answer_free(&answer);
    return ok;
}

static bool greet(const console_client *self, os_connection *connection, fault *error) {
    buffer lines = {0};
    bool ok = !self->token || add_line(&lines, (const char *[]){":auth", self->token}, 2, error);
    buffer_add_text(&lines, ":framed\n");
    ok = ok && set_up(connection, &lines, error);
    if (ok && (self->style.unicode || self->style.colour)) {
        buffer_printf(&lines, ":style%s%s\n", self->style.unicode ? " unicode" : "",
                      self->style.colour ? " colour" : "");
        ok = set_up(connection, &lines, error);
    }
    os_connection_set_patience(connection, self->patience_s);
    buffer_free(&lines);
    return ok;
}

static bool send_upload(os_connection *connection, const console_upload *body, fault *error) {
    buffer piece = {0};
    bool ok = true;
    for (int64_t sent = 0; ok && sent < body->bytes; sent += (int64_t)piece.length) {
        buffer_resize(&piece, 0);
        ok = body->next(body->context, &piece, error);
        os_send(connection, &piece);
    }
    buffer_free(&piece);
    return ok;
}

static bool converse(const console_client *self, const char *const *list, size_t count,
                     const console_upload *body, console_answer *answer, fault *error) {
    *answer = (console_answer){0};
    buffer line = {0};
    os_connection *connection =
        add_line(&line, list, count, error) ? open_connection(self, error) : NULL;
    bool ok = connection && greet(self, connection, error);
    if (ok) {
        os_send(connection, &line);
        ok = read_answer(connection, self->prints_at_once, answer, error);
    }
    if (ok && body && answer->status == EXIT_OK) {
        ok = send_upload(connection, body, error) && read_answer(connection, false, answer, error);
    }
    if (connection) {
        os_disconnect(connection);
    }
    buffer_free(&line);
    return ok;
}

bool console_ask(const console_client *self, const char *const *list, size_t count,
                 console_answer *answer, fault *error) {
    return converse(self, list, count, NULL, answer, error);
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
    return console_send(self, list, count, NULL, result, error);
}

bool console_send(const console_client *self, const char *const *list, size_t count,
                  const console_upload *body, buffer *result, fault *error) {
    console_answer answer;
    bool ok = converse(self, list, count, body, &answer, error) &&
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
