#include "os_process.h"

#include "native.h"
#include "wait_status.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

bool os_can_run(const char *program) {
    return (program[0] && !strchr(program, '/')) || access(program, X_OK) == 0;
}

/* It leads a process group, so that one signal reaches its children too. */
static int spawn(const char *const *arguments, int input, pid_t *process) {
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    sigset_t signals;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO);
    posix_spawnattr_init(&attributes);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
    int cause =
        posix_spawnp(process, arguments[0], &files, &attributes, (char *const *)arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return cause;
}

/* The input is a file, since a pipe could block on a program that does not read. */
int os_process_start(const char *const *arguments, const buffer *input, int *process) {
    int file = native_unnamed_file();
    if (file < 0) {
        return errno;
    }
    ssize_t count = pwrite(file, input->bytes, input->length, 0);
    int cause = count == (ssize_t)input->length ? spawn(arguments, file, process)
                : count < 0                     ? errno
                                                : ENOSPC;
    close(file);
    return cause;
}

bool os_process_has_ended(int process, os_ending *ending) {
    int status = 0;
    bool has_ended = waitpid(process, &status, WNOHANG) != 0;
    *ending = os_ending_of(status);
    return has_ended;
}

void os_process_kill(int process) {
    kill(-process, SIGKILL);
}

void os_run_interruptibly(int (*run)(void *context), void *context) {
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        signal(SIGINT, SIG_DFL);
        _exit(run(context));
    }
    if (child < 0) {
        perror("cannot start the command");
    }
    while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR) {
    }
}
