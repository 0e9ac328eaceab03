/* framewatch-bare-receiver URL: the least that could take a game's batches. It decodes each,
 * replies and discards it, all on the thread where nng delivers it. */
#include "wire.h"

#include <nng/nng.h>
#include <nng/protocol/reqrep0/rep.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    SEND_QUEUE_MESSAGES = 8192,
};

typedef struct {
    nng_socket socket;
    nng_aio *receiving;
    wire_decoder *decoder;
} receiver;

static void check(int status) {
    if (status != 0) {
        fprintf(stderr, "framewatch-bare-receiver: %s\n", nng_strerror(status));
        _exit(1);
    }
}

static void on_received(void *context) {
    receiver *self = context;
    check(nng_aio_result(self->receiving));
    nng_msg *message = nng_aio_get_msg(self->receiving);
    wire_batch batch;
    wire_fault malformed;
    wire_reply reply = {.status = WIRE_REFUSED, .next = -1};
    if (wire_decode_batch(self->decoder, nng_msg_body(message), nng_msg_len(message), &batch,
                          &malformed)) {
        reply = (wire_reply){.next = batch.first + (int64_t)batch.frame_count};
    }
    char bytes[WIRE_MAX_REPLY_BYTES];
    size_t length = 0;
    check(wire_encode_reply(&reply, bytes, sizeof bytes, &length) ? 0 : NNG_EMSGSIZE);
    nng_msg_clear(message); /* its header is the way back */
    check(nng_msg_append(message, bytes, length));
    check(nng_sendmsg(self->socket, message, 0));
    nng_recv_aio(self->socket, self->receiving);
}

int main(int count, char **arguments) {
    if (count != 2) {
        fprintf(stderr, "Usage: framewatch-bare-receiver URL\n");
        return 2;
    }
    static receiver self;
    self.decoder = wire_decoder_new();
    check(self.decoder ? 0 : NNG_ENOMEM);
    check(nng_rep0_open_raw(&self.socket));
    check(nng_socket_set_int(self.socket, NNG_OPT_SENDBUF, SEND_QUEUE_MESSAGES));
    check(nng_aio_alloc(&self.receiving, on_received, &self));
    check(nng_listen(self.socket, arguments[1], NULL, 0));
    nng_recv_aio(self.socket, self.receiving);
    printf("listening\n");
    fflush(stdout);
    pause();
    return 0;
}
