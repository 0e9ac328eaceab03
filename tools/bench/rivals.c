#include "rivals.h"

#include "measure.h"

#include <arpa/inet.h>
#include <dlfcn.h>
#include <errno.h>
#include <net/if.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    TRACY_PORT = 8086,
    TRACY_PROTOCOL = 76, /* of Tracy 0.13 */
};

static const char *const TRACY_MODULE = TRACY_FRAME_MODULE;

static const contender *load(const char *path, const char *name) {
    void *module = dlopen(path, RTLD_NOW);
    const contender *found = module ? dlsym(module, name) : NULL;
    if (!found) {
        fail_test("%s", dlerror());
    }
    return found;
}

const contender *shared_contender(void) {
    return load(SHARED_FRAME_MODULE, "framewatch_contender");
}

static bool write_setting(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    return file && (fputs(text, file) >= 0) + (fclose(file) == 0) == 2;
}

/* Anyone but root needs a user namespace too, and keeps their own ids in it. */
static bool enter_own_network(void) {
    const char *user = formatted("%1$u %1$u 1", geteuid());
    const char *group = formatted("%1$u %1$u 1", getegid());
    return unshare(CLONE_NEWNET) == 0 || (unshare(CLONE_NEWUSER | CLONE_NEWNET) == 0 &&
                                          write_setting("/proc/self/uid_map", user) &&
                                          write_setting("/proc/self/setgroups", "deny") &&
                                          write_setting("/proc/self/gid_map", group));
}

bool tracy_prepare(void) {
    if (!TRACY_MODULE) {
        printf("Tracy is left out: this build has no FRAMEWATCH_TRACY. See tools/bench.sh.\n");
        return false;
    }
    if (!enter_own_network()) {
        printf("Tracy is left out: cannot make a network namespace: %s\n", strerror(errno));
        return false;
    }
    int control = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    require(ioctl(control, SIOCSIFFLAGS, &(struct ifreq){.ifr_name = "lo", .ifr_flags = IFF_UP}) ==
            0);
    close(control);
    return true;
}

static bool connect_to_tracy(int *link) {
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons(TRACY_PORT),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    close(*link);
    *link = socket(AF_INET, SOCK_STREAM, 0);
    return connect(*link, (struct sockaddr *)&address, sizeof address) == 0;
}

static void collect_and_discard(void) {
    static const char GREETING[] = {'T', 'r', 'a', 'c', 'y', 'P', 'r', 'f', TRACY_PROTOCOL,
                                    0,   0,   0};
    static char bytes[1 << 18];
    int link = -1;
    WAIT_UNTIL(connect_to_tracy(&link));
    require(write(link, GREETING, sizeof GREETING) == sizeof GREETING);
    while (read(link, bytes, sizeof bytes) > 0) {
    }
}

static pid_t collector;

static void stop_collector(void) {
    kill(collector, SIGKILL);
    process_wait(collector);
}

const contender *tracy_contender(void) {
    collector = fork_worker();
    if (collector == 0) {
        collect_and_discard();
        _exit(0);
    }
    /* Under root it would also sample stacks and trace the scheduler, which framewatch does not. */
    setenv("TRACY_NO_SYS_TRACE", "1", 1);
    const contender *tracy = load(TRACY_MODULE, "tracy_frame_contender");
    /* At exit Tracy waits for its collector to leave. This runs first, being registered later. */
    atexit(stop_collector);
    return tracy;
}
