#include "output_file.h"

#include "alloc.h"
#include "text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const int ENDING_SIGNALS[] = {SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
static const char *volatile open_draft;

static void remove_draft_and_end(int signal_number) {
    if (open_draft) {
        unlink(open_draft);
    }
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

static void guard_draft(const char *draft) {
    open_draft = draft;
    for (size_t i = 0; i < COUNT_OF(ENDING_SIGNALS); i++) {
        if (signal(ENDING_SIGNALS[i], remove_draft_and_end) == SIG_IGN) {
            signal(ENDING_SIGNALS[i], SIG_IGN);
        }
    }
}

/* "-" is `standard_fd`. */
static bool is_same_file(const struct stat *file, const char *path, int standard_fd) {
    struct stat other;
    return path &&
           (strcmp(path, "-") == 0 ? fstat(standard_fd, &other) : stat(path, &other)) == 0 &&
           other.st_dev == file->st_dev && other.st_ino == file->st_ino;
}

static bool refuse_path(const output_file *self, fault *error) {
    return fail(error, FAULT_STORAGE, "cannot write %s: %s", quote(self->path).text,
                strerror(errno));
}

static mode_t usual_mode(void) {
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static bool open_draft_file(output_file *self, mode_t mode, fault *error) {
    char *resolved = realpath(self->path, NULL);
    self->target = resolved ? resolved : alloc_text(self->path);
    const char *slash = strrchr(self->target, '/');
    buffer name = {0};
    buffer_printf(&name, "%.*s.framewatch-XXXXXX", slash ? (int)(slash + 1 - self->target) : 0,
                  self->target);
    self->draft = name.bytes;
    int file_fd = mkostemp(self->draft, O_CLOEXEC);
    if (file_fd < 0) {
        refuse_path(self, error);
        free(self->target);
        free(self->draft);
        return false;
    }
    guard_draft(self->draft);
    fchmod(file_fd, mode);
    self->file = fdopen(file_fd, "w");
    return true;
}

bool output_file_open(output_file *self, const char *path, const char *input_path, fault *error) {
    *self = (output_file){.file = stdout, .path = path};
    if (strcmp(path, "-") == 0) {
        return true;
    }
    struct stat old;
    if (stat(path, &old) != 0) {
        return open_draft_file(self, usual_mode(), error);
    }
    if (S_ISREG(old.st_mode) && is_same_file(&old, input_path, STDIN_FILENO)) {
        return fail(error, FAULT_USAGE, "%s is the input too. Choose another name to write.",
                    quote(path).text);
    }
    if (is_same_file(&old, "-", STDOUT_FILENO)) {
        return true;
    }
    if (!S_ISREG(old.st_mode)) {
        self->file = fopen(path, "we");
        return self->file || refuse_path(self, error);
    }
    return access(path, W_OK) == 0 ? open_draft_file(self, old.st_mode & 0777, error)
                                   : refuse_path(self, error);
}

bool output_file_close(output_file *self, bool keep, fault *error) {
    if (keep && (fflush(self->file) || (self->draft && (fsync(fileno(self->file)) ||
                                                        rename(self->draft, self->target))))) {
        keep = refuse_path(self, error);
    }
    if (self->file != stdout) {
        fclose(self->file);
    }
    if (self->draft && !keep) {
        unlink(self->draft);
    }
    open_draft = NULL;
    free(self->draft);
    free(self->target);
    return keep;
}
