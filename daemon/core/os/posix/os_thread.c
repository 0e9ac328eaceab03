#include "os_thread.h"

#include <pthread.h>
#include <signal.h>

bool os_thread_start_detached(uv_thread_cb run, void *context, fault *error) {
    sigset_t all, usual;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &usual);
    uv_thread_t thread;
    int status = uv_thread_create(&thread, run, context);
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    if (status != 0) {
        return fail(error, FAULT_LIMIT, "cannot start a thread: %s", uv_strerror(status));
    }
    pthread_detach(thread);
    return true;
}
