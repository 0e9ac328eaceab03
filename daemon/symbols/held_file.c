#include "held_file.h"

#include "os_clock.h"
#include "os_thread.h"

enum {
    /* Frames wait meanwhile, and games are told to retry after 0.8 s. */
    PATIENCE_US = 300000,
};

/* The one attempt that may be under way, on a thread of its own. */
static struct {
    uv_mutex_t lock;
    uv_cond_t finished;
    char *path; /* null unless it is under way */
    bool is_awaited;
    regular_file file;
} attempt;

static void prepare(void) {
    uv_mutex_init(&attempt.lock);
    uv_cond_init(&attempt.finished);
}

static void open_path(void *path) {
    regular_file file;
    fault ignored; /* the symbolizer meets the same, and says so */
    regular_file_open(&file, path, &ignored);
    uv_mutex_lock(&attempt.lock);
    if (attempt.is_awaited) {
        attempt.file = file;
    } else {
        regular_file_close(&file);
    }
    free(attempt.path);
    attempt.path = NULL;
    uv_cond_signal(&attempt.finished);
    uv_mutex_unlock(&attempt.lock);
}

regular_file held_file_open(const char *path) {
    static uv_once_t once = UV_ONCE_INIT;
    uv_once(&once, prepare);
    regular_file file = {0};
    fault ignored;
    uv_mutex_lock(&attempt.lock);
    if (!attempt.path && !attempt.is_awaited) {
        attempt.path = alloc_text(path);
        attempt.file = file;
        attempt.is_awaited = true;
        if (!os_thread_start_detached(open_path, attempt.path, &ignored)) {
            free(attempt.path);
            attempt.path = NULL;
        }
        int64_t until_us = monotonic_us() + PATIENCE_US;
        for (int64_t left_us; attempt.path && (left_us = until_us - monotonic_us()) > 0;) {
            uv_cond_timedwait(&attempt.finished, &attempt.lock, (uint64_t)left_us * 1000);
        }
        file = attempt.file;
        attempt.is_awaited = false;
    }
    uv_mutex_unlock(&attempt.lock);
    return file;
}
