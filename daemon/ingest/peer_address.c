#include "peer_address.h"

#include "addresses.h"

#include <string.h>
#include <uv.h>

phrase address_of_peer(const nng_sockaddr *remote) {
    struct sockaddr_storage address = {0};
    if (remote->s_family == NNG_AF_INET) {
        address.ss_family = AF_INET;
        ((struct sockaddr_in *)&address)->sin_addr.s_addr = remote->s_in.sa_addr;
    } else if (remote->s_family == NNG_AF_INET6) {
        address.ss_family = AF_INET6;
        memcpy(&((struct sockaddr_in6 *)&address)->sin6_addr, remote->s_in6.sa_addr, 16);
    } else if (remote->s_family == NNG_AF_UNSPEC) {
        return phrase_of("a peer that has left");
    }
    return address_host((struct sockaddr *)&address);
}
