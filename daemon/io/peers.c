#include "peers.h"

#include "alloc.h"

#include <search.h>
#include <sys/queue.h>
#include <uv.h>

enum {
    SPARE_CONNECTIONS = 128,
    /* A client has one request in flight, and resends it while the daemon is frozen. */
    MOST_UNANSWERED = 32,
    /* A client sends at least every 5 s. */
    STRANGER_US = 10 * 1000000,
    IDLE_US = 60 * 1000000,
    OVER_LIMIT_US = 2 * 1000000,
};

typedef struct peer {
    uint32_t pipe;
    int unanswered;
    bool is_over_limit;
    int64_t deadline_us;
    LIST_ENTRY(peer) link;
} peer;

struct peers {
    uv_mutex_t lock;
    void *by_pipe;
    LIST_HEAD(, peer) all;
    size_t limit;
    size_t admitted;
    size_t spare;
};

static int compare_pipes(const void *a, const void *b) {
    uint32_t left = ((const peer *)a)->pipe, right = ((const peer *)b)->pipe;
    return (left > right) - (left < right);
}

static peer *find(const peers *self, uint32_t pipe) {
    peer **found = tfind(&(peer){.pipe = pipe}, &self->by_pipe, compare_pipes);
    return found ? *found : NULL;
}

peers *peers_new(size_t limit) {
    peers *self = alloc_zeroed(1, sizeof *self);
    uv_mutex_init(&self->lock);
    self->limit = limit;
    return self;
}

void peers_free(peers *self) {
    tdestroy(self->by_pipe, free);
    uv_mutex_destroy(&self->lock);
    free(self);
}

bool peers_add(peers *self, uint32_t pipe, int64_t now_us) {
    uv_mutex_lock(&self->lock);
    bool is_over = self->admitted >= self->limit;
    bool has_room = !is_over || self->spare < SPARE_CONNECTIONS;
    if (has_room) {
        peer *added = alloc_zeroed(1, sizeof *added);
        *added = (peer){.pipe = pipe,
                        .is_over_limit = is_over,
                        .deadline_us = now_us + (is_over ? OVER_LIMIT_US : STRANGER_US)};
        alloc_checked(tsearch(added, &self->by_pipe, compare_pipes));
        LIST_INSERT_HEAD(&self->all, added, link);
        ++*(is_over ? &self->spare : &self->admitted);
    }
    uv_mutex_unlock(&self->lock);
    return has_room;
}

void peers_remove(peers *self, uint32_t pipe) {
    uv_mutex_lock(&self->lock);
    peer *found = find(self, pipe);
    if (found) {
        tdelete(found, &self->by_pipe, compare_pipes);
        LIST_REMOVE(found, link);
        --*(found->is_over_limit ? &self->spare : &self->admitted);
        free(found);
    }
    uv_mutex_unlock(&self->lock);
}

static conduct judge(peers *self, peer *sender) {
    if (sender->is_over_limit && self->admitted < self->limit) {
        sender->is_over_limit = false;
        self->spare--;
        self->admitted++;
    }
    if (sender->unanswered >= MOST_UNANSWERED) {
        return CONDUCT_FLOODS;
    }
    bool overlaps = sender->unanswered++ > 0;
    return sender->is_over_limit ? CONDUCT_OVER_LIMIT : overlaps ? CONDUCT_OVERLAPS : CONDUCT_FINE;
}

conduct peers_note_request(peers *self, uint32_t pipe) {
    uv_mutex_lock(&self->lock);
    peer *sender = find(self, pipe);
    /* A game that sent its last batch and left at once still has that batch stored. */
    conduct judged = sender ? judge(self, sender) : CONDUCT_FINE;
    uv_mutex_unlock(&self->lock);
    return judged;
}

void peers_note_answer(peers *self, uint32_t pipe, bool was_refused, int64_t now_us) {
    uv_mutex_lock(&self->lock);
    peer *sender = find(self, pipe);
    if (sender) {
        sender->unanswered--;
        sender->deadline_us = was_refused ? sender->deadline_us : now_us + IDLE_US;
    }
    uv_mutex_unlock(&self->lock);
}

uint32_t *peers_idle(peers *self, int64_t now_us, size_t *count) {
    uint32_t *pipes = NULL;
    const peer *one;
    *count = 0;
    uv_mutex_lock(&self->lock);
    LIST_FOREACH(one, &self->all, link) {
        if (now_us >= one->deadline_us) {
            APPEND(pipes, *count, one->pipe);
        }
    }
    uv_mutex_unlock(&self->lock);
    return pipes;
}

size_t peers_count(peers *self) {
    uv_mutex_lock(&self->lock);
    size_t count = self->admitted;
    uv_mutex_unlock(&self->lock);
    return count;
}
