#include "os_resources.h"

#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

int64_t os_raise_descriptor_limit(void) {
    struct rlimit files = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_NOFILE, &files);
    bool is_raised =
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max}) == 0;
    rlim_t limit = is_raised ? files.rlim_max : files.rlim_cur;
    return limit < INT64_MAX ? (int64_t)limit : INT64_MAX;
}

bool os_is_out_of_descriptors(void) {
    int spare = dup(STDERR_FILENO);
    return spare < 0 || close(spare) != 0;
}

void os_survive_failed_writes(void) {
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}
