#include "alert_command.h"

#include "alloc.h"
#include "log.h"
#include "text.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    /* Enough for every server of a large host to fire at once. */
    MOST_RUNS = 1024,
};

bool alert_command_check(const char *line, fault *error) {
    words split;
    if (!words_split(line, strlen(line), &split, error)) {
        return false;
    }
    const char *program = split.count > 0 ? split.items[0] : "";
    bool is_on_path = program[0] && !strchr(program, '/');
    bool ok =
        is_on_path || access(program, X_OK) == 0 ||
        fail(error, FAULT_NOT_FOUND, "cannot run %s: %s", quote(program).text, strerror(errno));
    words_free(&split);
    return ok;
}

static void note_failure(alert_command *self, int64_t alert_id, const char *what) {
    self->failures++;
    log_line(LEVEL_WARNING, "the command for alert %lld %s", (long long)alert_id, what);
}

void alert_command_queue(alert_command *self, int64_t alert_id, buffer input) {
    if (self->line && self->run_count < MOST_RUNS) {
        APPEND(self->runs, self->run_count, (command_run){.alert_id = alert_id, .input = input});
        return;
    }
    if (self->line) {
        note_failure(self, alert_id, "is not run: too many are waiting");
    }
    buffer_free(&input);
}

/* Returns 0 or an errno. The command leads a process group, so that its children die with it. */
static int spawn(const words *split, int input, pid_t *process) {
    const char **arguments = alloc_zeroed(split->count + 1, sizeof *arguments);
    memcpy(arguments, split->items, split->count * sizeof *arguments);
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
    int status =
        posix_spawnp(process, arguments[0], &files, &attributes, (char *const *)arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    free(arguments);
    return status;
}

/* The input is a file in memory, where a pipe could block on a command that does not read. */
static bool start(alert_command *self, command_run *run, int64_t now_us) {
    words split;
    fault error;
    if (!self->line || !words_split(self->line, strlen(self->line), &split, &error)) {
        return false; /* a reload took the command away */
    }
    int input = memfd_create("alert", MFD_CLOEXEC);
    bool is_written = input >= 0 && pwrite(input, run->input.bytes, run->input.length, 0) ==
                                        (ssize_t)run->input.length;
    int status = is_written ? spawn(&split, input, &run->process) : errno;
    if (status != 0) {
        note_failure(self, run->alert_id, phrase_of("cannot start: %s", strerror(status)).text);
    }
    if (input >= 0) {
        close(input);
    }
    words_free(&split);
    run->deadline_us = now_us + self->timeout_us;
    return is_written && status == 0;
}

static bool is_running(alert_command *self, command_run *run, int64_t now_us) {
    int status = 0;
    if (waitpid(run->process, &status, WNOHANG) == 0) {
        if (now_us >= run->deadline_us && !run->is_killed) {
            run->is_killed = true;
            kill(-run->process, SIGKILL);
            note_failure(self, run->alert_id, "took too long, and is killed (--alert-timeout)");
        }
        return true;
    }
    if (status != 0 && !run->is_killed) {
        note_failure(self, run->alert_id,
                     WIFEXITED(status) ? phrase_of("exited with %d", WEXITSTATUS(status)).text
                                       : phrase_of("died of signal %d", WTERMSIG(status)).text);
    }
    return false;
}

/* An alert's resolution must not overtake its firing. */
static bool waits_for_earlier(const alert_command *self, size_t earlier, int64_t alert_id) {
    for (size_t i = 0; i < earlier; i++) {
        if (self->runs[i].alert_id == alert_id) {
            return true;
        }
    }
    return false;
}

void alert_command_step(alert_command *self, int64_t now_us) {
    size_t running = 0, kept = 0;
    for (size_t i = 0; i < self->run_count; i++) {
        running += self->runs[i].process != 0;
    }
    for (size_t i = 0; i < self->run_count; i++) {
        command_run run = self->runs[i];
        bool stays = true;
        if (run.process != 0) {
            stays = is_running(self, &run, now_us);
            running -= !stays;
        } else if (running < ALERT_COMMANDS_AT_ONCE &&
                   !waits_for_earlier(self, kept, run.alert_id)) {
            stays = start(self, &run, now_us);
            running += stays;
        }
        if (stays) {
            self->runs[kept++] = run;
        } else {
            buffer_free(&run.input);
        }
    }
    self->run_count = kept;
}

void alert_command_free(alert_command *self) {
    for (size_t i = 0; i < self->run_count; i++) {
        if (self->runs[i].process != 0) {
            kill(-self->runs[i].process, SIGKILL);
        }
        note_failure(self, self->runs[i].alert_id, "is abandoned: the daemon is stopping");
        buffer_free(&self->runs[i].input);
    }
    free(self->runs);
    free(self->line);
}
