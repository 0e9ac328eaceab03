/* The screen's thread and the asking thread share a list of questions, under one lock.
 *
 * 1. A drawing names each command line that it shows, and gets the last answer at once, or none.
 * 2. As the drawing ends, lines that it did not name are dropped, and the asking thread wakes.
 * 3. That thread asks the daemon the most overdue question whose answer is stale, with the lock
 *    released. The question may be gone by the time of the answer, which is then thrown away.
 * 4. The question rests: for 1 s after an answer that took 20 ms, and 4.5 s after one of 500 ms.
 *
 * If the daemon is gone or silent, the old answers stay and feed_trouble() says why. */
#include "top_feed.h"

#include "alloc.h"
#include "os_clock.h"
#include "os_thread.h"
#include "shell_words.h"

#include <assert.h>
#include <string.h>

enum {
    REFRESH_US = 1000000,
    /* A costly command rests for this many times what it took, to spare the daemon, */
    REST_FACTOR = 9,
    /* but one that met a frozen daemon must not rest for minutes. */
    LONGEST_REST_US = 10000000,
    SILENCE_US = 3000000,
    /* Longer than any command takes. A peer that has vanished never hangs up. */
    PATIENCE_SECONDS = 60,
};

typedef struct {
    phrase line;
    json_t *answer;
    double wanted_version, version;
    int64_t due_us;
    bool is_shown;
} question;

struct top_feed {
    console_client console;
    uv_mutex_t lock;
    uv_cond_t drawn;
    question *questions;
    size_t count;
    int64_t asked_us; /* 0 between questions */
    fault failure;
    bool is_cut_off, has_news, is_closed;
};

static question *find(top_feed *self, const char *line) {
    for (size_t i = 0; i < self->count; i++) {
        if (strcmp(self->questions[i].line.text, line) == 0) {
            return &self->questions[i];
        }
    }
    return NULL;
}

static const question *most_overdue(const top_feed *self) {
    const question *found = NULL;
    for (size_t i = 0; i < self->count; i++) {
        const question *each = &self->questions[i];
        bool is_stale = !each->answer || each->wanted_version == ALWAYS_CHANGING ||
                        each->wanted_version != each->version;
        if (is_stale && monotonic_us() >= each->due_us &&
            (!found || each->due_us < found->due_us)) {
            found = each;
        }
    }
    return found;
}

/* Null if the daemon is out of reach. */
static json_t *ask(const console_client *console, const char *line, fault *error) {
    words split;
    buffer text = {0};
    json_t *answer = NULL;
    if (words_split(line, strlen(line), &split, error) &&
        console_fetch(console, (const char *const *)split.items, split.count, &text, error)) {
        answer = json_loads(buffer_text(&text), 0, NULL);
        answer = answer ? answer : json_string_nocheck(buffer_text(&text));
    } else if (error->code != FAULT_CONNECTION && error->code != FAULT_DENIED) {
        answer = json_pack("{s:o}", "refusal", json_string_nocheck(error->message));
    }
    buffer_free(&text);
    words_free(&split);
    return answer;
}

/* Lets go of the lock meanwhile, so it takes a copy of the question. */
static void refresh(top_feed *self, question asked) {
    assert(self->asked_us == 0);
    fault error = {0};
    self->asked_us = monotonic_us();
    uv_mutex_unlock(&self->lock);
    json_t *answer = ask(&self->console, asked.line.text, &error);
    uv_mutex_lock(&self->lock);
    int64_t rest_us = answer ? (monotonic_us() - self->asked_us) * REST_FACTOR : 0;
    rest_us = rest_us < REFRESH_US ? REFRESH_US : rest_us;
    self->asked_us = 0;
    self->is_cut_off = !answer;
    self->failure = error;
    self->has_news = true;
    question *kept = find(self, asked.line.text);
    if (kept) {
        kept->due_us = monotonic_us() + (rest_us < LONGEST_REST_US ? rest_us : LONGEST_REST_US);
    }
    if (kept && answer) {
        json_decref(kept->answer);
        kept->answer = json_incref(answer);
        kept->version = json_object_get(answer, "refusal") ? ALWAYS_CHANGING : asked.wanted_version;
    }
    json_decref(answer);
}

/* The thread owns the feed once that is closed. */
static void keep_asking(void *feed) {
    top_feed *self = feed;
    uv_mutex_lock(&self->lock);
    while (!self->is_closed) {
        const question *next = most_overdue(self);
        if (next) {
            refresh(self, *next);
        } else {
            uv_cond_wait(&self->drawn, &self->lock);
        }
    }
    uv_mutex_unlock(&self->lock);
    for (size_t i = 0; i < self->count; i++) {
        json_decref(self->questions[i].answer);
    }
    free(self->questions);
    free(self);
}

top_feed *feed_open(const console_client *console, fault *error) {
    top_feed *self = alloc_zeroed(1, sizeof *self);
    self->console = *console;
    self->console.patience_s = PATIENCE_SECONDS;
    uv_mutex_init(&self->lock);
    uv_cond_init(&self->drawn);
    /* Signals are for the thread that has the screen. */
    if (!os_thread_start_detached(keep_asking, self, error)) {
        free(self);
        return NULL;
    }
    return self;
}

void feed_close(top_feed *self) {
    feed_begin(self);
    self->is_closed = true;
    feed_end(self);
}

bool feed_has_news(top_feed *self) {
    uv_mutex_lock(&self->lock);
    bool has_news = self->has_news;
    uv_mutex_unlock(&self->lock);
    return has_news;
}

void feed_begin(top_feed *self) {
    uv_mutex_lock(&self->lock);
    self->has_news = false;
}

void feed_end(top_feed *self) {
    size_t kept = 0;
    for (size_t i = 0; i < self->count; i++) {
        if (self->questions[i].is_shown) {
            self->questions[i].is_shown = false;
            self->questions[kept++] = self->questions[i];
        } else {
            json_decref(self->questions[i].answer);
        }
    }
    self->count = kept;
    uv_cond_signal(&self->drawn);
    uv_mutex_unlock(&self->lock);
}

json_t *feed_answer(top_feed *self, const char *line, double version) {
    /* A line that was cut to fit would never be found again. */
    assert(strlen(line) < sizeof(phrase) && !self->is_closed);
    question *found = find(self, line);
    if (!found) {
        self->questions = alloc_resize(self->questions, self->count + 1, sizeof *found);
        found = &self->questions[self->count++];
        *found = (question){.line = phrase_of("%s", line)};
    }
    found->wanted_version = version;
    found->is_shown = true;
    return found->answer;
}

const char *feed_trouble(const top_feed *self) {
    if (self->asked_us && monotonic_us() - self->asked_us > SILENCE_US) {
        return "the daemon is not answering.";
    }
    return self->is_cut_off ? self->failure.message : NULL;
}
