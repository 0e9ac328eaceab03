#include "namespaces.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <unistd.h>

static int daemon_host, game_host;

void enter_namespace_or_skip(int kind) {
    if (unshare(kind) != 0) {
        printf("skipped: making a namespace needs root: %s\n", strerror(errno));
        exit(EXIT_SKIPPED);
    }
}

static int make_host(void) {
    enter_namespace_or_skip(CLONE_NEWNET);
    shell_output("ip link set lo up");
    return open("/proc/thread-self/ns/net", O_RDONLY);
}

void hosts_make(void) {
    skip_all_without(ARGS("ip", "nft"));
    daemon_host = make_host();
    game_host = make_host();
    shell_output(
        formatted("ip link add eth0 type veth peer name eth0 netns /proc/self/fd/%d", daemon_host));
    on_daemon_host();
    shell_output("ip address add " DAEMON_HOST "/24 dev eth0; ip link set eth0 up");
    on_game_host();
    shell_output("ip address add " GAME_HOST "/24 dev eth0; ip link set eth0 up");
}

void on_daemon_host(void) {
    require(setns(daemon_host, CLONE_NEWNET) == 0);
}

void on_game_host(void) {
    require(setns(game_host, CLONE_NEWNET) == 0);
}
