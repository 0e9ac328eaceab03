#include "plain_link.h"

#include "addresses.h"
#include "text.h"

#include <arpa/inet.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/un.h>
#include <unistd.h>

enum {
    SCHEME_BYTES = 6,
    GREETING_BYTES = 8,
    LENGTH_BYTES = 8,
    ID_BYTES = 4,
};

static const char REQ_GREETING[GREETING_BYTES] = {0, 'S', 'P', 0, 0, 0x30, 0, 0};
static const char REP_GREETING[GREETING_BYTES] = {0, 'S', 'P', 0, 0, 0x31, 0, 0};
static const uint32_t ID_FLAG = UINT32_C(1) << 31;

typedef union {
    struct sockaddr any;
    struct sockaddr_in tcp;
    struct sockaddr_un ipc;
} socket_address;

static bool locate(const char *url, socket_address *address, fault *error) {
    console_address place;
    if (strncmp(url, "ipc://", SCHEME_BYTES) == 0) {
        address->ipc = (struct sockaddr_un){.sun_family = AF_UNIX};
        size_t room = sizeof address->ipc.sun_path;
        return (size_t)snprintf(address->ipc.sun_path, room, "%s", url + SCHEME_BYTES) < room ||
               fail(error, FAULT_LIMIT, "the path in %s is too long", quote(url).text);
    }
    address->tcp = (struct sockaddr_in){.sin_family = AF_INET};
    if (strncmp(url, "tcp://", SCHEME_BYTES) != 0 ||
        !console_address_parse(url + SCHEME_BYTES, &place, error) || place.is_path ||
        inet_pton(AF_INET, place.host, &address->tcp.sin_addr) != 1 ||
        ntohl(address->tcp.sin_addr.s_addr) >> IN_CLASSA_NSHIFT != IN_LOOPBACKNET) {
        return fail(error, FAULT_USAGE,
                    "load goes only to this machine, so write ipc://PATH or tcp://127.0.0.1:PORT, "
                    "not %s",
                    quote(url).text);
    }
    address->tcp.sin_port = htons((uint16_t)strtol(place.port, NULL, 10));
    return true;
}

bool plain_connect(plain_link *self, const char *url, fault *error) {
    static const struct timeval PATIENCE = {.tv_sec = PLAIN_PATIENCE_S};
    socket_address address;
    *self = (plain_link){.socket = -1};
    if (!locate(url, &address, error)) {
        return false;
    }
    self->is_ipc = address.any.sa_family == AF_UNIX;
    self->socket = socket(address.any.sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (self->socket < 0 ||
        setsockopt(self->socket, SOL_SOCKET, SO_RCVTIMEO, &PATIENCE, sizeof PATIENCE) != 0 ||
        setsockopt(self->socket, SOL_SOCKET, SO_SNDTIMEO, &PATIENCE, sizeof PATIENCE) != 0 ||
        connect(self->socket, &address.any,
                self->is_ipc ? sizeof address.ipc : sizeof address.tcp) != 0) {
        fail(error, FAULT_CONNECTION, "cannot connect to %s: %s", quote(url).text, strerror(errno));
        plain_close(self);
        return false;
    }
    return true;
}

static bool check_moved(ssize_t moved, size_t wanted, fault *error) {
    return moved == (ssize_t)wanted ||
           fail(error, FAULT_CONNECTION, "the daemon %s",
                moved < 0 && errno == EAGAIN ? "does not answer" : "closed the connection");
}

static bool write_all(const plain_link *self, const void *bytes, size_t length, fault *error) {
    return check_moved(send(self->socket, bytes, length, MSG_NOSIGNAL), length, error);
}

static bool read_all(const plain_link *self, void *bytes, size_t length, fault *error) {
    return check_moved(recv(self->socket, bytes, length, MSG_WAITALL), length, error);
}

bool plain_open(plain_link *self, const char *url, fault *error) {
    char greeting[GREETING_BYTES];
    bool ok = plain_connect(self, url, error) &&
              write_all(self, REQ_GREETING, GREETING_BYTES, error) &&
              read_all(self, greeting, GREETING_BYTES, error) &&
              (memcmp(greeting, REP_GREETING, GREETING_BYTES) == 0 ||
               fail(error, FAULT_CONNECTION, "%s is not a daemon's socket", quote(url).text));
    if (!ok) {
        plain_close(self);
    }
    return ok;
}

void plain_close(plain_link *self) {
    if (self->socket >= 0) {
        close(self->socket);
    }
    self->socket = -1;
}

static void add_big_endian(buffer *out, uint64_t number, int bytes) {
    while (bytes-- > 0) {
        buffer_add(out, &(uint8_t){(uint8_t)(number >> 8 * bytes)}, 1);
    }
}

static uint64_t big_endian(const uint8_t *at, int bytes) {
    uint64_t number = 0;
    while (bytes-- > 0) {
        number = number << 8 | *at++;
    }
    return number;
}

void plain_frame(plain_link *self, const void *bytes, size_t length, buffer *out) {
    add_big_endian(out, 1, self->is_ipc ? 1 : 0);
    add_big_endian(out, ID_BYTES + length, LENGTH_BYTES);
    add_big_endian(out, ++self->request | ID_FLAG, ID_BYTES);
    buffer_add(out, bytes, length);
}

bool plain_send(plain_link *self, const void *bytes, size_t length, fault *error) {
    buffer message = {0};
    plain_frame(self, bytes, length, &message);
    bool ok = write_all(self, message.bytes, message.length, error);
    buffer_free(&message);
    return ok;
}

bool plain_receive(plain_link *self, wire_reply *reply, fault *error) {
    uint8_t head[1 + LENGTH_BYTES + ID_BYTES], body[WIRE_MAX_REPLY_BYTES];
    if (!read_all(self, head + !self->is_ipc, sizeof head - !self->is_ipc, error)) {
        return false;
    }
    uint64_t length = big_endian(head + 1, LENGTH_BYTES) - ID_BYTES;
    if (length > sizeof body ||
        big_endian(head + 1 + LENGTH_BYTES, ID_BYTES) != (self->request | ID_FLAG)) {
        return fail(error, FAULT_INPUT, "the daemon's reply has the wrong length or id");
    }
    wire_fault malformed;
    return read_all(self, body, length, error) &&
           (wire_decode_reply(body, length, reply, &malformed) ||
            fail(error, FAULT_INPUT, "the daemon's reply is malformed: %s", malformed.message));
}
