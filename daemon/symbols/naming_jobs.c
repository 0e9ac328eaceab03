/* Decides when each module's symbols are read. Addresses gather in the module's job, and one of two
 * threads takes them all in a round.
 *
 * A module's first round is at once. It then rests 100 times as long as that round took, from 1 s
 * to 60 s, since the game is probably on this machine. So symbols that take 150 ms to read are read
 * every 15 s. A question, the end of a session or the daemon's own end cuts the rest short.
 *
 * A job that has not been used for ten minutes is dropped, and lets go of its file. */
#include "naming_parts.h"

#include "os_clock.h"
#include "os_thread.h"

#include <string.h>

enum {
    REST_PER_WORK = 100,
    LEAST_REST_US = 1000000,
    MOST_REST_US = 60000000,
    IDLE_US = 600000000,
    AWAIT_US = 10000000,
    STOP_US = 2000000,
    MOST_JOBS = 1024,
    /* Beyond these, a job's addresses wait until a question brings them again. */
    MOST_WAITING_ADDRESSES = 250000,
};

static bool has_work(const naming_job *job) {
    return job->work.session_count > 0;
}

static bool is_idle(const naming_job *job) {
    return !has_work(job) && !job->is_busy && job->waiters == 0;
}

static void drop_job(naming *self, size_t index) {
    naming_job *job = self->jobs[index];
    self->jobs[index] = self->jobs[--self->job_count];
    naming_work_free(&job->work);
    regular_file_close(&job->held);
    free(job->local_path);
    free(job->file.path);
    free(job->file.build_id);
    free(job);
}

naming_job *naming_find_job(naming *self, const code_module *file, int64_t session) {
    for (size_t i = 0; i < self->job_count; i++) {
        naming_job *job = self->jobs[i];
        if (strcmp(job->file.build_id, file->build_id) == 0 &&
            (file->build_id[0] ||
             (job->session == session && strcmp(job->file.path, file->path) == 0))) {
            return job;
        }
    }
    return NULL;
}

static naming_job *new_job(naming *self, const code_module *file) {
    for (size_t i = 0; i < self->job_count && self->job_count == MOST_JOBS; i++) {
        if (is_idle(self->jobs[i])) {
            drop_job(self, i);
        }
    }
    if (self->job_count == MOST_JOBS) {
        return NULL;
    }
    naming_job *job = alloc_zeroed(1, sizeof *job);
    job->file = (code_module){alloc_text(file->path), alloc_text(file->build_id), file->is_program};
    return self->jobs[self->job_count++] = job;
}

naming_job *naming_add_work(naming *self, int64_t session, const symbol_table *sampled,
                            size_t module) {
    const code_module *file = &sampled->modules[module].file;
    naming_job *job = naming_find_job(self, file, session);
    job = job ? job : new_job(self, file);
    if (!job) {
        return NULL;
    }
    naming_work *work = &job->work;
    if (!has_work(job)) {
        symbol_table_module(&work->addresses, &job->file);
        uv_cond_broadcast(&self->has_work);
    }
    size_t known = 0;
    while (known < work->session_count && work->sessions[known] != session) {
        known++;
    }
    if (known == work->session_count) {
        APPEND(work->sessions, work->session_count, session);
    }
    for (size_t i = 0; i < sampled->address_count; i++) {
        if (sampled->addresses[i].module == module &&
            work->addresses.address_count < MOST_WAITING_ADDRESSES) {
            symbol_table_address(&work->addresses, 0, sampled->addresses[i].offset);
        }
    }
    job->session = session;
    job->used_us = monotonic_us();
    return job;
}

void naming_hurry(naming *self, naming_job *job) {
    if (has_work(job)) {
        job->due_us = 0;
        uv_cond_broadcast(&self->has_work);
    }
}

/* False once the time has passed. */
static bool wait_until(naming *self, uv_cond_t *changed, int64_t until_us) {
    int64_t left_us = until_us - monotonic_us();
    if (left_us > 0) {
        uv_cond_timedwait(changed, &self->lock, (uint64_t)left_us * 1000);
    }
    return left_us > 0;
}

void naming_await(naming *self, naming_job **jobs, size_t count) {
    int64_t *rounds = alloc_zeroed(count, sizeof *rounds), until_us = monotonic_us() + AWAIT_US;
    for (size_t i = 0; i < count; i++) {
        if (jobs[i]) {
            rounds[i] = jobs[i]->rounds_done + jobs[i]->is_busy + has_work(jobs[i]);
            jobs[i]->waiters++;
            naming_hurry(self, jobs[i]);
        }
    }
    for (size_t i = 0; i < count; i++) {
        while (jobs[i] && jobs[i]->rounds_done < rounds[i] && !self->is_stopping &&
               wait_until(self, &self->round_ended, until_us)) {
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (jobs[i]) {
            jobs[i]->waiters--;
            jobs[i] = jobs[i]->rounds_done < rounds[i] ? jobs[i] : NULL;
        }
    }
    free(rounds);
}

/* It lets go of the lock meanwhile, so it takes from the job what a new game could replace. */
static void run_round(naming *self, naming_job *job) {
    naming_work work = job->work;
    regular_file held = job->held;
    char *local_path = job->local_path ? alloc_text(job->local_path) : NULL;
    int64_t local_session = job->local_session, began_us = monotonic_us();
    bool is_unreadable = job->is_unreadable;
    symbol_search search = {self->kept.folder, .held = held.is_open ? &held : NULL,
                            job->started_unix_us, &self->is_cancelled};
    job->work = (naming_work){0};
    job->held = (regular_file){0};
    job->is_busy = true;
    job->is_rereading = work.rereads;
    job->due_us = INT64_MAX;
    uv_mutex_unlock(&self->lock);

    naming_round(self->sessions, &work, search, local_path, &is_unreadable);
    naming_work_free(&work);
    free(local_path);
    int64_t ended_us = monotonic_us(), rest_us = (ended_us - began_us) * REST_PER_WORK;
    rest_us = rest_us < LEAST_REST_US ? LEAST_REST_US : rest_us;

    uv_mutex_lock(&self->lock);
    if (job->local_session == local_session) {
        job->held = held;
    } else {
        regular_file_close(&held);
    }
    if (job->due_us != 0) {
        job->due_us = ended_us + (rest_us < MOST_REST_US ? rest_us : MOST_REST_US);
    }
    job->is_busy = job->is_rereading = false;
    job->is_unreadable = is_unreadable;
    job->rounds_done++;
    uv_cond_broadcast(&self->round_ended);
}

static void run(void *context) {
    naming *self = context;
    uv_mutex_lock(&self->lock);
    while (!self->is_cancelled) {
        int64_t now_us = monotonic_us();
        naming_job *next = NULL;
        for (size_t i = self->job_count; i-- > 0;) {
            naming_job *job = self->jobs[i];
            if (is_idle(job) && now_us - job->used_us > IDLE_US) {
                drop_job(self, i);
            } else if (has_work(job) && !job->is_busy && (!next || job->due_us <= next->due_us)) {
                next = job;
            }
        }
        if (next && (next->due_us <= now_us || self->is_stopping)) {
            run_round(self, next);
        } else {
            wait_until(self, &self->has_work, next ? next->due_us : now_us + MOST_REST_US);
        }
    }
    uv_mutex_unlock(&self->lock);
}

static void name_for_store(void *self, int64_t session, symbol_table *wanted) {
    naming_name(self, session, wanted);
}

naming *naming_start(store *sessions, kept_symbols kept) {
    naming *self = alloc_zeroed(1, sizeof *self);
    self->sessions = sessions;
    self->kept = kept;
    self->jobs = alloc_zeroed(MOST_JOBS, sizeof *self->jobs);
    uv_mutex_init(&self->lock);
    uv_cond_init(&self->has_work);
    uv_cond_init(&self->round_ended);
    for (size_t i = 0; i < NAMING_THREADS; i++) {
        os_thread_start(&self->threads[i], run, self);
    }
    store_set_namer(sessions, name_for_store, self);
    return self;
}

void naming_stop(naming *self) {
    uv_mutex_lock(&self->lock);
    self->is_stopping = true;
    uv_cond_broadcast(&self->has_work);
    uv_cond_broadcast(&self->round_ended);
    uv_mutex_unlock(&self->lock);
}

void naming_free(naming *self) {
    naming_stop(self);
    int64_t until_us = monotonic_us() + STOP_US;
    uv_mutex_lock(&self->lock);
    for (size_t i = 0; i < self->job_count;) {
        bool has_waited = !is_idle(self->jobs[i]) && wait_until(self, &self->round_ended, until_us);
        i = has_waited ? 0 : i + 1;
    }
    self->is_cancelled = true;
    uv_cond_broadcast(&self->has_work);
    uv_mutex_unlock(&self->lock);
    for (size_t i = 0; i < NAMING_THREADS; i++) {
        uv_thread_join(&self->threads[i]);
    }
    store_set_namer(self->sessions, NULL, NULL);
    while (self->job_count > 0) {
        drop_job(self, 0);
    }
    uv_cond_destroy(&self->has_work);
    uv_cond_destroy(&self->round_ended);
    uv_mutex_destroy(&self->lock);
    free(self->jobs);
    free(self);
}
