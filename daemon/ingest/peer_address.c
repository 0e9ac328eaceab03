#include "peer_address.h"

#include <string.h>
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

bool peer_is_this_machine(const nng_sockaddr *remote, const nng_sockaddr *own) {
    if (remote->s_family != NNG_AF_INET && remote->s_family != NNG_AF_INET6) {
        return remote->s_family == NNG_AF_IPC || remote->s_family == NNG_AF_ABSTRACT;
    }
    phrase address = address_of_peer(remote);
    return strncmp(address.text, "127.", 4) == 0 ||
           strcmp(address.text, address_of_peer(own).text) == 0;
}
