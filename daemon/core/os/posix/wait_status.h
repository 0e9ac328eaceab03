/* How a child ended, from what waitpid() says. */
#ifndef FRAMEWATCH_WAIT_STATUS_H
#define FRAMEWATCH_WAIT_STATUS_H

#include "os_process.h"

#include <sys/wait.h>

static inline os_ending os_ending_of(int wait_status) {
    return WIFSIGNALED(wait_status) ? (os_ending){.signal = WTERMSIG(wait_status)}
                                    : (os_ending){.exit_status = WEXITSTATUS(wait_status)};
}

#endif
