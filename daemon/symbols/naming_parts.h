/* What the naming's own files share. `lock` guards all of it. */
#ifndef FRAMEWATCH_NAMING_PARTS_H
#define FRAMEWATCH_NAMING_PARTS_H

#include "naming.h"
#include "naming_round.h"

#include <uv.h>

enum {
    NAMING_THREADS = 2, /* so that one slow file does not hold up every other */
};

/* A module that games have used lately. */
typedef struct {
    code_module file;
    int64_t session; /* the last that used it, and without a build id the only one */
    naming_work work;
    int64_t used_us;
    int64_t due_us;

    /* Of the latest game on this machine. */
    int64_t local_session;
    char *local_path;
    int64_t started_unix_us;
    regular_file held;

    bool is_busy;
    bool is_rereading;
    bool is_unreadable;
    int64_t rounds_done;
    int waiters;
} naming_job;

struct naming {
    store *sessions;
    kept_symbols kept;
    uv_thread_t threads[NAMING_THREADS];
    atomic_bool is_cancelled;

    uv_mutex_t lock;
    uv_cond_t has_work;
    uv_cond_t round_ended;
    naming_job **jobs;
    size_t job_count;
    bool is_stopping;
};

/* naming_jobs.c. Hold the lock for each. */
naming_job *naming_find_job(naming *self, const code_module *file, int64_t session);
/* Gives the job of one of the table's modules its addresses. Null if there are too many jobs. */
naming_job *naming_add_work(naming *self, int64_t session, const symbol_table *sampled,
                            size_t module);
/* Makes its round due at once, if it has work. */
void naming_hurry(naming *self, naming_job *job);
/* Hurries the jobs, and waits for the work that they have now. Some may be null. Each that is done
 * is set to null. */
void naming_await(naming *self, naming_job **jobs, size_t count);

#endif
