#include "kept_process.h"

#include "text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    TICK_MS = 10,
    /* Time for fw_close() to flush. */
    GRACE_TICKS = 3000 / TICK_MS,
    /* What SIGKILL has not ended by then belongs to another user, or is stuck in the kernel. */
    LAST_TICK = 2 * GRACE_TICKS,
};

static pid_t parent_of(const char *process) {
    char line[512] = "";
    FILE *file = fopen(phrase_of("/proc/%s/stat", process).text, "re");
    if (file) {
        line[fread(line, 1, sizeof line - 1, file)] = '\0';
        fclose(file);
    }
    const char *name_end = strrchr(line, ')');
    return name_end ? (pid_t)strtol(name_end + strlen(") S "), NULL, 10) : 0;
}

/* The keeper adopts orphans, so repeating this reaches every descendant, even one that left the
 * program's process group. */
static void signal_children(int signal_number, pid_t spared_group) {
    DIR *processes = opendir("/proc");
    for (struct dirent *entry; processes && (entry = readdir(processes));) {
        pid_t process = (pid_t)strtol(entry->d_name, NULL, 10);
        if (process > 0 && parent_of(entry->d_name) == getpid() &&
            getpgid(process) != spared_group) {
            kill(process, signal_number);
        }
    }
    if (processes) {
        closedir(processes);
    }
}

typedef struct {
    pid_t process;
    bool has_ended;
    int wait_status;
} ward;

/* False once no child is left. */
static bool reap(ward *program) {
    int status;
    pid_t ended;
    while ((ended = waitpid(-1, &status, WNOHANG)) > 0) {
        if (ended == program->process) {
            program->has_ended = true;
            program->wait_status = status;
        }
    }
    return ended == 0;
}

static void end_descendants(ward *program) {
    for (int tick = 0; tick < LAST_TICK && reap(program); tick++) {
        if (tick == 0 || tick == GRACE_TICKS) {
            kill(-program->process, tick == 0 ? SIGTERM : SIGKILL);
        }
        if (tick == 0 || tick >= GRACE_TICKS) {
            signal_children(tick == 0 ? SIGTERM : SIGKILL, tick == 0 ? program->process : 0);
        }
        poll(NULL, 0, TICK_MS);
    }
}

/* An errno, or 0. */
static int spawn(const char *const *arguments, pid_t *process) {
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    /* With no controlling terminal, the program could take keys that are meant for the shell. */
    if (isatty(STDIN_FILENO)) {
        dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    }
    int cause =
        posix_spawnp(process, arguments[0], NULL, &attributes, (char *const *)arguments, environ);
    posix_spawnattr_destroy(&attributes);
    return cause;
}

static bool tell(int news_fd, int news) {
    return write(news_fd, &news, sizeof news) == sizeof news;
}

/* Tells its owner the errno of the start, and then the program's wait status. It has a session of
 * its own, so that it outlives a signal to its owner's whole group. */
static _Noreturn void keep(const char *const *arguments, pid_t owner, int news_fd) {
    sigset_t awaited;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, SIGTERM);
    signal(SIGCHLD, SIG_DFL);
    setsid();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    ward program = {.wait_status = SIGKILL};
    int cause = getppid() == owner ? spawn(arguments, &program.process) : ESRCH;
    if (tell(news_fd, cause) && cause == 0) {
        while (reap(&program) && !program.has_ended && sigwaitinfo(&awaited, NULL) != SIGTERM) {
        }
    }
    end_descendants(&program);
    _exit(!tell(news_fd, program.wait_status));
}

static int hear(int news_fd, int otherwise) {
    int news;
    return TEMP_FAILURE_RETRY(read(news_fd, &news, sizeof news)) == sizeof news ? news : otherwise;
}

bool kept_process_start(kept_process *self, const char *const *arguments, char *const *settings,
                        fault *error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return fail(error, FAULT_LIMIT, "cannot make a pipe: %s", strerror(errno));
    }
    sigset_t all, usual;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &usual);
    pid_t owner = getpid();
    *self = (kept_process){.keeper = fork(), .news_fd = ends[0]};
    int cause = errno;
    if (self->keeper == 0) {
        for (; *settings; settings++) {
            putenv(*settings);
        }
        keep(arguments, owner, ends[1]);
    }
    sigprocmask(SIG_SETMASK, &usual, NULL);
    close(ends[1]);
    cause = hear(self->news_fd, cause);
    if (cause == 0) {
        return true;
    }
    kept_process_wait(self, -1);
    return fail(error, FAULT_NOT_FOUND, "cannot start %s: %s", quote(arguments[0]).text,
                strerror(cause));
}

bool kept_process_wait(kept_process *self, int milliseconds) {
    struct pollfd news = {.fd = self->news_fd, .events = POLLIN};
    if (!self->has_ended && poll(&news, 1, milliseconds) > 0) {
        self->wait_status = hear(self->news_fd, SIGKILL);
        self->has_ended = true;
        close(self->news_fd);
        while (self->keeper > 0 && waitpid(self->keeper, NULL, 0) < 0 && errno == EINTR) {
        }
    }
    return self->has_ended;
}

void kept_process_stop(kept_process *self) {
    if (self->keeper > 0 && !self->has_ended) {
        kill(self->keeper, SIGTERM);
        while (!kept_process_wait(self, -1)) {
        }
    }
}
