/* The link over nng's REQ socket, and the client's only use of nng.
 *
 * nng dials in the background, and again 20 to 500 ms after each failure. Its threads only note a
 * new connection, a lost one or a reply, and wake the sender. One request is out at a time. It
 * fails if its connection closes, its reply cannot be read, or none comes in 5 s. The link never
 * resends: the sender builds the batch again. */
#include "daemon_link.h"

#include <assert.h>
#include <nng/nng.h>
#include <nng/protocol/reqrep0/req.h>
#include <nng/supplemental/tls/tls.h>
#include <stdlib.h>

enum {
    SHORTEST_REDIAL_MS = 20,
    LONGEST_REDIAL_MS = 500,
    SUSPICIOUS_HANG_UPS = 3, /* in a row; fewer may be a restart */
};

/* A partition shows only as silence, and TCP's own retries grow to minutes apart, so a silent
 * connection or attempt is replaced. The wait for a reply doubles each time, for a slow network. */
#define SHORTEST_TIMEOUT_NS (5 * NS_PER_S)
#define LONGEST_TIMEOUT_NS (40 * NS_PER_S)

typedef struct {
    daemon_link base;
    client_control *control;
    nng_socket socket;
    nng_dialer dialer;
    nng_tls_config *tls;
    nng_aio *receiver;

    /* Written by nng's threads. */
    _Atomic int pipe; /* the connection's id, or 0 */
    _Atomic bool receiver_done;

    int request_pipe;
    unsigned hang_ups;
    uint64_t request_ns;
    uint64_t reply_timeout_ns;
    uint64_t dialing_since_ns; /* when the dialer was made, or last had a connection */
} nng_link;

/* nng sizes its pools by the cores, and one small socket needs none of that. If the game has
 * started nng already, these calls do nothing. */
void fwi_link_prepare(void) {
#if NNG_MAJOR_VERSION == 1 && NNG_MINOR_VERSION >= 7
    static atomic_flag claimed = ATOMIC_FLAG_INIT;
    static _Atomic bool done;
    if (!atomic_flag_test_and_set(&claimed)) {
        nng_init_set_parameter(NNG_INIT_MAX_TASK_THREADS, 2); /* with one, nng could deadlock */
        nng_init_set_parameter(NNG_INIT_MAX_EXPIRE_THREADS, 1);
        nng_init_set_parameter(NNG_INIT_MAX_POLLER_THREADS, 1);
        nng_init_set_parameter(NNG_INIT_NUM_RESOLVER_THREADS, 1);
        atomic_store(&done, true);
    }
    /* They are not thread-safe, so a client opened at the same moment may not start nng yet. */
    while (!atomic_load(&done)) {
    }
#endif
}

static uint64_t dial_timeout_ns(const nng_link *link) {
#if NNG_MAJOR_VERSION == 1 && NNG_MINOR_VERSION < 6
    /* These versions stop redialling for good when a peer hangs up in the handshake, as a dying
     * daemon's IPC socket often does (nng issue 1518). Only a new dialer recovers. */
    if (strncmp(link->control->settings.url, "ipc:", 4) == 0) {
        return LONGEST_REDIAL_MS * NS_PER_MS;
    }
#endif
    (void)link;
    return SHORTEST_TIMEOUT_NS;
}

static void wake_sender(client_control *control) {
    fwi_lock(control->monitor);
    fwi_wake_sender(control);
    fwi_unlock(control->monitor);
}

static void on_received(void *argument) {
    nng_link *link = argument;
    atomic_store(&link->receiver_done, true);
    wake_sender(link->control);
}

static void on_pipe(nng_pipe pipe, nng_pipe_ev event, void *argument) {
    nng_link *link = argument;
    int id = nng_pipe_id(pipe);
    if (event == NNG_PIPE_EV_ADD_POST) {
        atomic_store(&link->pipe, id);
    } else {
        atomic_compare_exchange_strong(&link->pipe, &id, 0);
    }
    wake_sender(link->control);
}

static int dial(nng_link *link, uint64_t now_ns) {
    nng_dialer_close(link->dialer);
    atomic_store(&link->pipe, 0);
    link->dialing_since_ns = now_ns;
    int status = nng_dialer_create(&link->dialer, link->socket, link->control->settings.url);
    if (status == 0 && link->tls) {
        status = nng_dialer_set_ptr(link->dialer, NNG_OPT_TLS_CONFIG, link->tls);
    }
    return status ? status : nng_dialer_start(link->dialer, NNG_FLAG_NONBLOCK);
}

static bool configure_tls(nng_link *link, const char *host) {
    const char *ca_file = link->control->settings.ca_file;
    ca_file = ca_file[0] ? ca_file : fwi_system_ca_file();
    int status = nng_tls_config_alloc(&link->tls, NNG_TLS_MODE_CLIENT);
    if (status == NNG_ENOTSUP) {
        fwi_log(link->control, FW_LOG_ERROR,
                "cannot use %s: this nng has no TLS; build it with -DNNG_ENABLE_TLS=ON",
                link->control->settings.url);
        return false;
    }
    status = status ? status : nng_tls_config_auth_mode(link->tls, NNG_TLS_AUTH_MODE_REQUIRED);
    status = status ? status : nng_tls_config_server_name(link->tls, host);
    status = status ? status : ca_file ? nng_tls_config_ca_file(link->tls, ca_file) : NNG_ENOENT;
    if (status != 0) {
        fwi_log(link->control, FW_LOG_ERROR,
                "cannot set up TLS with the certificates in %s: %s; set ca_file or "
                "FRAMEWATCH_CA_FILE to a PEM file",
                ca_file ? ca_file : "the system's bundle", nng_strerror(status));
    }
    return status == 0;
}

static int open_socket(nng_link *link) {
    int status = nng_req0_open(&link->socket);
    nng_socket socket = link->socket;
    status = status ? status : nng_aio_alloc(&link->receiver, on_received, link);
    status = status ? status
                    : nng_socket_set_size(socket, NNG_OPT_RECVMAXSZ,
                                          WIRE_MAX_REPLY_BYTES + sizeof(uint32_t));
    status = status ? status : nng_socket_set_ms(socket, NNG_OPT_RECONNMINT, SHORTEST_REDIAL_MS);
    status = status ? status : nng_socket_set_ms(socket, NNG_OPT_RECONNMAXT, LONGEST_REDIAL_MS);
    status = status ? status : nng_pipe_notify(socket, NNG_PIPE_EV_ADD_POST, on_pipe, link);
    return status ? status : nng_pipe_notify(socket, NNG_PIPE_EV_REM_POST, on_pipe, link);
}

static bool start(nng_link *link) {
    nng_url *url = NULL;
    int status = open_socket(link);
    status = status ? status : nng_url_parse(&url, link->control->settings.url);
    if (status == 0) {
        bool secure =
            strncmp(url->u_scheme, "tls", 3) == 0 || strncmp(url->u_scheme, "wss", 3) == 0;
        bool ready = !secure || configure_tls(link, url->u_hostname);
        nng_url_free(url);
        if (!ready) {
            return false;
        }
        status = dial(link, fwi_monotonic_ns());
    }
    if (status != 0) {
        fwi_log(link->control, FW_LOG_ERROR,
                "cannot use the address \"%s\": %s; set url or FRAMEWATCH_URL to tcp://HOST:PORT, "
                "tls+tcp://HOST:PORT or ipc://PATH",
                link->control->settings.url, nng_strerror(status));
    }
    return status == 0;
}

static void discard_reply(nng_link *link) {
    nng_aio_cancel(link->receiver);
    nng_aio_wait(link->receiver);
    if (nng_aio_result(link->receiver) == 0) {
        nng_msg_free(nng_aio_get_msg(link->receiver));
    }
    link->request_pipe = 0;
}

/* Never nng_fini: the game may use nng too. */
void fwi_link_close(daemon_link *base) {
    nng_link *link = (nng_link *)base;
    if (link->request_pipe) {
        discard_reply(link);
    }
    nng_close(link->socket);
    if (link->receiver) {
        nng_aio_free(link->receiver);
    }
    if (link->tls) {
        nng_tls_config_free(link->tls);
    }
    free(link);
}

/* A dialer that does not block reports its failures only in its statistics. */
static bool failed_to_verify(nng_link *link) {
    nng_stat *all = NULL;
    if (!link->tls || nng_stats_get(&all) != 0) {
        return false;
    }
    nng_stat *dialer = nng_stat_find_dialer(all, link->dialer);
    nng_stat *failures = dialer ? nng_stat_find(dialer, "auth") : NULL;
    bool failed = failures && nng_stat_value(failures) > 0;
    nng_stats_free(all);
    return failed;
}

static bool log_bad_certificate(nng_link *link) {
    bool failed = failed_to_verify(link);
    if (failed) {
        fwi_log(link->control, FW_LOG_ERROR,
                "cannot verify the certificate of %s; it must name that host, and be signed by one "
                "in ca_file or FRAMEWATCH_CA_FILE",
                link->control->settings.url);
    }
    return failed;
}

static void log_outage(daemon_link *base) {
    nng_link *link = (nng_link *)base;
    if (!log_bad_certificate(link)) {
        fwi_log(link->control, FW_LOG_WARNING,
                "no daemon answers at %s, so frames wait in the buffer; start framewatchd, or set "
                "FRAMEWATCH_URL",
                link->control->settings.url);
    }
}

static bool maintain(daemon_link *base, uint64_t now_ns) {
    nng_link *link = (nng_link *)base;
    if (atomic_load(&link->pipe)) {
        link->dialing_since_ns = now_ns;
        return true;
    }
    if (now_ns > link->dialing_since_ns + dial_timeout_ns(link)) {
        log_bad_certificate(link);
        dial(link, now_ns);
    }
    return false;
}

static bool send_request(daemon_link *base, void *bytes, size_t length, uint64_t now_ns) {
    nng_link *link = (nng_link *)base;
    assert(link->request_pipe == 0);
    int pipe = atomic_load(&link->pipe);
    if (!pipe || nng_send(link->socket, bytes, length, NNG_FLAG_NONBLOCK) != 0) {
        return false;
    }
    link->request_pipe = pipe;
    link->request_ns = now_ns;
    atomic_store(&link->receiver_done, false);
    nng_recv_aio(link->socket, link->receiver);
    return true;
}

static bool decode_reply(nng_link *link, wire_reply *reply) {
    nng_aio_wait(link->receiver);
    link->request_pipe = 0;
    if (nng_aio_result(link->receiver) != 0) {
        return false;
    }
    link->hang_ups = 0;
    nng_msg *message = nng_aio_get_msg(link->receiver);
    wire_fault error;
    bool valid = wire_decode_reply(nng_msg_body(message), nng_msg_len(message), reply, &error);
    nng_msg_free(message);
    if (!valid) {
        fwi_log(link->control, FW_LOG_ERROR,
                "cannot read the reply from %s; check that framewatchd listens there: %s",
                link->control->settings.url, error.message);
    }
    return valid;
}

static link_outcome receive_reply(daemon_link *base, uint64_t now_ns, wire_reply *reply) {
    nng_link *link = (nng_link *)base;
    uint64_t waited_ns = now_ns - link->request_ns;
    if (atomic_load(&link->receiver_done)) {
        if (waited_ns < SHORTEST_TIMEOUT_NS) {
            link->reply_timeout_ns = SHORTEST_TIMEOUT_NS;
        }
        return decode_reply(link, reply) ? LINK_REPLIED : LINK_FAILED;
    }
    bool lost = atomic_load(&link->pipe) != link->request_pipe;
    if (!lost && waited_ns < link->reply_timeout_ns) {
        return LINK_WAITING;
    }
    discard_reply(link);
    if (!lost) {
        fwi_log(link->control, FW_LOG_WARNING,
                "the daemon at %s does not reply, so frames wait in the buffer",
                link->control->settings.url);
        link->reply_timeout_ns *= link->reply_timeout_ns < LONGEST_TIMEOUT_NS ? 2 : 1;
        dial(link, now_ns);
    } else if (++link->hang_ups == SUSPICIOUS_HANG_UPS) {
        fwi_log(
            link->control, FW_LOG_WARNING,
            "the daemon at %s hangs up without a reply, so frames wait in the buffer; see its log",
            link->control->settings.url);
    }
    return LINK_FAILED;
}

daemon_link *fwi_link_open(client_control *control) {
    nng_link *link = calloc(1, sizeof *link);
    if (!link) {
        fwi_log(control, FW_LOG_ERROR, "there is no memory for a connection, so nothing is sent");
        return NULL;
    }
    link->base = (daemon_link){maintain, log_outage, send_request, receive_reply};
    link->control = control;
    link->reply_timeout_ns = SHORTEST_TIMEOUT_NS;
    if (!start(link)) {
        fwi_link_close(&link->base);
        return NULL;
    }
    return &link->base;
}
