/* Before 1.6, an nng listener stops handing over connections for good, with no error, when a peer
 * hangs up during the handshake (https://github.com/nanomsg/nng/issues/1518). It still answers the
 * handshake, so the only sure sign is that a connection of our own never arrives. */
#include "listener.h"

#if NNG_MAJOR_VERSION == 1 && NNG_MINOR_VERSION < 6

#include "addresses.h"
#include "log.h"

#include <nng/protocol/reqrep0/req.h>
#include <nng/supplemental/tls/tls.h>
#include <string.h>

enum {
    /* Listening again drops the games that are connected. They come back and lose nothing, but a
     * machine that is only busy should not bring that about. */
    SILENT_PROBES_TO_RESTART = 3,
};

static void start_probe(listener *self) {
    const listen_url *url = &self->url;
    const char *loopback = strcmp(url->host, "::") == 0 ? "::1" : "127.0.0.1";
    phrase address = listen_url_text(url, host_is_wildcard(url->host) ? loopback : NULL);
    nng_dialer dialer;
    if (nng_req0_open_raw(&self->probe) == 0 &&
        nng_dialer_create(&dialer, self->probe, address.text) == 0) {
        if (url->is_tls) {
            /* The probe sends nothing, so it need not know who answers. */
            nng_dialer_set_int(dialer, NNG_OPT_TLS_AUTH_MODE, NNG_TLS_AUTH_MODE_NONE);
        }
        nng_dialer_start(dialer, NNG_FLAG_NONBLOCK);
    }
}

static void restart(listener *self, nng_socket socket) {
    bool was_listening = self->id != 0;
    fault error;
    nng_listener_close((nng_listener){(uint32_t)self->id});
    if (listener_start(self, socket, &error)) {
        self->silent_probes = 0;
        log_line(LEVEL_INFO, "listening again on %s, where nng %s had stopped accepting",
                 listen_url_text(&self->url, NULL).text, nng_version());
    } else if (was_listening) {
        log_line(LEVEL_ERROR, "%s; trying again", error.message);
    }
}

void listener_watch(listener *self, nng_socket socket) {
    bool was_probing = nng_socket_id(self->probe) > 0;
    if (atomic_exchange(&self->has_accepted, false)) {
        self->silent_probes = 0;
        listener_unwatch(self);
    } else if (!was_probing) {
        start_probe(self);
    } else if (++self->silent_probes >= SILENT_PROBES_TO_RESTART) {
        listener_unwatch(self);
        restart(self, socket);
    }
}

void listener_unwatch(listener *self) {
    nng_close(self->probe);
    self->probe = (nng_socket)NNG_SOCKET_INITIALIZER;
}

#else

void listener_watch(listener *self, nng_socket socket) {
    (void)self, (void)socket;
}

void listener_unwatch(listener *self) {
    (void)self;
}

#endif
