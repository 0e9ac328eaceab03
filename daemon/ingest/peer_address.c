#include "peer_address.h"

#include <uv.h>

phrase address_of_peer(const nng_sockaddr *remote) {
    phrase name =
        phrase_of(remote->s_family == NNG_AF_UNSPEC ? "a peer that has left" : "this machine");
    if (remote->s_family == NNG_AF_INET) {
        uv_inet_ntop(AF_INET, &remote->s_in.sa_addr, name.text, sizeof name.text);
    } else if (remote->s_family == NNG_AF_INET6) {
        uv_inet_ntop(AF_INET6, remote->s_in6.sa_addr, name.text, sizeof name.text);
    }
    return name;
}
