#include "progress.h"

#include "alloc.h"
#include "deadline.h"
#include "terminal.h"
#include "text_pen.h"

#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

enum {
    /* A job that is over sooner needs no line. */
    QUIET_US = 500000,
    REDRAW_US = 200000,
    BAR_WIDTH = 20,
};

/* A thread draws it, since reading a file tells nothing until it is done. */
struct progress {
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t ended;
    bool has_ended;
    const char *doing;
    int64_t done, total;
};

static void draw(const progress *self, int64_t elapsed_us) {
    buffer line = {0};
    buffer_printf(&line, "\r%s", self->doing);
    if (self->total > 0) {
        double share = self->done < self->total ? (double)self->done / (double)self->total : 1;
        text_pen bar =
            text_pen_new((text_style){.unicode = terminal_style(STDERR_FILENO).unicode}, &line);
        buffer_add_text(&line, " [");
        chart_bar(&bar.pen, TONE_PLAIN, share, BAR_WIDTH);
        buffer_printf(&line, "] %d%% of %s", (int)(100 * share),
                      counted(self->total, "frame", "frames").text);
    }
    fprintf(stderr, "%s, %s\033[K", line.bytes,
            value_phrase(value_seconds((double)elapsed_us)).text);
    buffer_free(&line);
}

static void *keep_drawing(void *context) {
    progress *self = context;
    int64_t begin_us = deadline_after(0);
    bool is_drawn = false;
    pthread_mutex_lock(&self->lock);
    while (!self->has_ended) {
        int64_t due_us = deadline_after(is_drawn ? REDRAW_US : QUIET_US);
        struct timespec due = {due_us / 1000000, due_us % 1000000 * 1000};
        if (pthread_cond_timedwait(&self->ended, &self->lock, &due) != 0) {
            draw(self, -deadline_left_us(begin_us));
            is_drawn = true;
        }
    }
    pthread_mutex_unlock(&self->lock);
    fputs(is_drawn ? "\r\033[K" : "", stderr);
    return NULL;
}

progress *progress_begin(void) {
    if (!terminal_is_capable(STDERR_FILENO) || tcgetpgrp(STDERR_FILENO) != getpgrp()) {
        return NULL;
    }
    progress *self = alloc_zeroed(1, sizeof *self);
    self->doing = "Reading";
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&self->ended, &monotonic);
    pthread_mutex_init(&self->lock, NULL);
    if (pthread_create(&self->thread, NULL, keep_drawing, self) != 0) {
        free(self);
        return NULL;
    }
    return self;
}

void progress_stage(progress *self, const char *doing, int64_t frames) {
    if (self) {
        pthread_mutex_lock(&self->lock);
        self->doing = doing;
        self->done = 0;
        self->total = frames;
        pthread_mutex_unlock(&self->lock);
    }
}

void progress_advance(progress *self, int64_t frames) {
    if (self) {
        pthread_mutex_lock(&self->lock);
        self->done += frames;
        pthread_mutex_unlock(&self->lock);
    }
}

void progress_end(progress *self) {
    if (self) {
        pthread_mutex_lock(&self->lock);
        self->has_ended = true;
        pthread_cond_signal(&self->ended);
        pthread_mutex_unlock(&self->lock);
        pthread_join(self->thread, NULL);
        free(self);
    }
}
