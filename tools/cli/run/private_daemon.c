#include "private_daemon.h"

#include "console_client.h"

#include <errno.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    /* Leaves room for the rest of a socket's path, which may have 107 bytes. */
    LONGEST_TEMPORARY_FOLDER = 70,
    POLL_MS = 10,
    MOST_POLLS = 30000 / POLL_MS,
    OPEN_FOLDERS = 4,
};

static const char DAEMON_NAME[] = "framewatchd";

static bool make_folder(private_daemon *self, fault *error) {
    const char *parent = getenv("TMPDIR");
    parent =
        parent && parent[0] == '/' && strlen(parent) <= LONGEST_TEMPORARY_FOLDER ? parent : "/tmp";
    phrase folder = phrase_of("%s/framewatch-run-XXXXXX", parent);
    if (!mkdtemp(folder.text)) {
        return fail(error, FAULT_STORAGE, "cannot make a folder in %s: %s. Set TMPDIR to another.",
                    quote(parent).text, strerror(errno));
    }
    self->folder = folder;
    return true;
}

/* The one beside this program, which is of its version, or else the one on PATH. */
static buffer daemon_program(void) {
    buffer path = {0};
    char *own = realpath("/proc/self/exe", NULL);
    if (own) {
        buffer_printf(&path, "%.*s/%s", (int)(strrchr(own, '/') - own), own, DAEMON_NAME);
    }
    if (access(buffer_text(&path), X_OK) != 0) {
        buffer_free(&path);
        buffer_add_text(&path, DAEMON_NAME);
    }
    free(own);
    return path;
}

static bool await_console(private_daemon *self, fault *error) {
    console_client console = {.address = self->console.text};
    for (int i = 0; i < MOST_POLLS && !kept_process_wait(&self->process, POLL_MS); i++) {
        console_answer answer;
        bool answered = console_ask(&console, (const char *[]){"status"}, 1, &answer, error);
        console_answer_free(&answer);
        if (answered) {
            return true;
        }
    }
    return fail(error, FAULT_CONNECTION,
                "the private daemon did not start. See its message above.");
}

bool private_daemon_start(private_daemon *self, const char *url, fault *error) {
    *self = (private_daemon){0};
    if (!make_folder(self, error)) {
        return false;
    }
    const char *folder = self->folder.text;
    self->url = url ? phrase_of("%s", url) : phrase_of("ipc://%s/" GAME_SOCKET_NAME, folder);
    self->console = phrase_of("%s/" CONSOLE_SOCKET_NAME, folder);
    phrase data = phrase_of("%s/data", folder);
    buffer program = daemon_program();
    const char *arguments[] = {program.bytes,       "--listen", self->url.text, "--console",
                               self->console.text,  "--data",   data.text,      "--http=off",
                               "--log-level=error", NULL};
    bool ok = kept_process_start(&self->process, arguments, (char *[]){NULL}, error) ||
              fail_within(error, "run needs %s beside framewatch or on PATH", DAEMON_NAME);
    buffer_free(&program);
    return ok && await_console(self, error);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

void private_daemon_stop(private_daemon *self) {
    kept_process_stop(&self->process);
    if (self->folder.text[0]) {
        nftw(self->folder.text, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
    }
}
