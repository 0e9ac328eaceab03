#include "progress.h"

#include "alloc.h"
#include "os_clock.h"
#include "terminal.h"
#include "text_pen.h"

#include <stdio.h>
#include <uv.h>

enum {
    /* A job that is over sooner needs no line. */
    QUIET_US = 500000,
    REDRAW_US = 200000,
    BAR_WIDTH = 20,
};

/* A thread draws it, since reading a file tells nothing until it is done. */
struct progress {
    uv_thread_t thread;
    uv_mutex_t lock;
    uv_cond_t ended;
    bool has_ended;
    const char *doing;
    int64_t done, total;
};

static void draw(const progress *self, int64_t elapsed_us) {
    buffer line = {0};
    buffer_printf(&line, "\r%s", self->doing);
    if (self->total > 0) {
        double share = self->done < self->total ? (double)self->done / (double)self->total : 1;
        text_pen bar = text_pen_new((text_style){.unicode = terminal_style(stderr).unicode}, &line);
        buffer_add_text(&line, " [");
        chart_bar(&bar.pen, TONE_PLAIN, share, BAR_WIDTH);
        buffer_printf(&line, "] %d%% of %s", (int)(100 * share),
                      counted(self->total, "frame", "frames").text);
    }
    fprintf(stderr, "%s, %s\033[K", line.bytes,
            value_phrase(value_seconds((double)elapsed_us)).text);
    buffer_free(&line);
}

static void keep_drawing(void *context) {
    progress *self = context;
    int64_t begin_us = monotonic_us();
    bool is_drawn = false;
    uv_mutex_lock(&self->lock);
    while (!self->has_ended) {
        uint64_t wait_us = is_drawn ? REDRAW_US : QUIET_US;
        if (uv_cond_timedwait(&self->ended, &self->lock, wait_us * 1000) != 0) {
            draw(self, monotonic_us() - begin_us);
            is_drawn = true;
        }
    }
    uv_mutex_unlock(&self->lock);
    fputs(is_drawn ? "\r\033[K" : "", stderr);
}

progress *progress_begin(void) {
    if (!os_terminal_is_capable(stderr) || !os_terminal_is_ours(stderr)) {
        return NULL;
    }
    progress *self = alloc_zeroed(1, sizeof *self);
    self->doing = "Reading";
    uv_cond_init(&self->ended);
    uv_mutex_init(&self->lock);
    if (uv_thread_create(&self->thread, keep_drawing, self) != 0) {
        free(self);
        return NULL;
    }
    return self;
}

void progress_stage(progress *self, const char *doing, int64_t frames) {
    if (self) {
        uv_mutex_lock(&self->lock);
        self->doing = doing;
        self->done = 0;
        self->total = frames;
        uv_mutex_unlock(&self->lock);
    }
}

void progress_advance(progress *self, int64_t frames) {
    if (self) {
        uv_mutex_lock(&self->lock);
        self->done += frames;
        uv_mutex_unlock(&self->lock);
    }
}

void progress_end(progress *self) {
    if (self) {
        uv_mutex_lock(&self->lock);
        self->has_ended = true;
        uv_cond_signal(&self->ended);
        uv_mutex_unlock(&self->lock);
        uv_thread_join(&self->thread);
        free(self);
    }
}
