/* A peer is always in one of these states, each with the silence after which it is closed:
 *
 *   new, asking or refused   10 s    it connected, sent a request, or had one refused
 *   answered                 60 s    its last request was acknowledged, or told to retry
 *   suspended                1 h     likewise, and that request said that the game is paused
 *   flooding                 2 s     it sent a request while 32 were unanswered; this is for good
 *
 * The limit counts places, and not connections, so strangers that only connect keep no game out. */
#include "peers.h"

#include "alloc.h"
#include "linked_list.h"
#include "os_libc.h"

#include <assert.h>
#include <uv.h>

enum {
    SPARE_CONNECTIONS = 128,
    /* A client has one request in flight, and resends it while the daemon is frozen. */
    MOST_UNANSWERED = 32,
    /* A client sends at least every 5 s. */
    STRANGER_US = 10 * 1000000,
    IDLE_US = 60 * 1000000,
    FLOODER_US = 2 * 1000000,
};

/* A phone that leaves the network closes nothing, so the wait for a suspended game has an end. */
static const int64_t SUSPENDED_US = INT64_C(3600) * 1000000;

typedef struct peer {
    uint32_t pipe;
    int unanswered;
    bool has_place;
    bool may_be_silent;
    bool floods;
    int64_t deadline_us;
    linked_node node;
} peer;

struct peers {
    uv_mutex_t lock;
    void *by_pipe;
    linked_list all;
    size_t limit;
    size_t count;
    size_t placed;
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
    while (self->all.first) {
        peers_remove(self, ((peer *)self->all.first->item)->pipe);
    }
    uv_mutex_destroy(&self->lock);
    free(self);
}

bool peers_add(peers *self, uint32_t pipe, int64_t now_us) {
    uv_mutex_lock(&self->lock);
    bool has_room = self->count < self->limit + SPARE_CONNECTIONS;
    if (has_room) {
        peer *added = alloc_zeroed(1, sizeof *added);
        *added = (peer){.pipe = pipe, .deadline_us = now_us + STRANGER_US};
        alloc_checked(tsearch(added, &self->by_pipe, compare_pipes));
        linked_append(&self->all, &added->node, added);
        self->count++;
    }
    uv_mutex_unlock(&self->lock);
    return has_room;
}

void peers_remove(peers *self, uint32_t pipe) {
    uv_mutex_lock(&self->lock);
    peer *found = find(self, pipe);
    if (found) {
        tdelete(found, &self->by_pipe, compare_pipes);
        linked_remove(&self->all, &found->node);
        self->count--;
        self->placed -= found->has_place;
        free(found);
    }
    uv_mutex_unlock(&self->lock);
}

static conduct judge(peers *self, peer *sender, int64_t now_us) {
    sender->floods |= sender->unanswered >= MOST_UNANSWERED;
    sender->deadline_us = now_us + (sender->floods ? FLOODER_US : STRANGER_US);
    if (sender->floods) {
        return CONDUCT_FLOODS;
    }
    if (!sender->has_place && self->placed < self->limit) {
        sender->has_place = true;
        self->placed++;
    }
    assert(self->placed <= self->limit && self->placed <= self->count);
    sender->may_be_silent = false;
    bool overlaps = sender->unanswered++ > 0;
    return !sender->has_place ? CONDUCT_OVER_LIMIT : overlaps ? CONDUCT_OVERLAPS : CONDUCT_FINE;
}

conduct peers_note_request(peers *self, uint32_t pipe, int64_t now_us) {
    uv_mutex_lock(&self->lock);
    peer *sender = find(self, pipe);
    /* A game that sent its last batch and left at once still has that batch stored. */
    conduct judged = sender ? judge(self, sender, now_us) : CONDUCT_FINE;
    uv_mutex_unlock(&self->lock);
    return judged;
}

void peers_note_answer(peers *self, uint32_t pipe, bool was_refused, int64_t now_us) {
    uv_mutex_lock(&self->lock);
    peer *sender = find(self, pipe);
    if (sender) {
        assert(sender->unanswered > 0);
        sender->unanswered--;
        if (was_refused) {
            self->placed -= sender->has_place;
            sender->has_place = false;
        } else if (!sender->floods) {
            sender->deadline_us = now_us + (sender->may_be_silent ? SUSPENDED_US : IDLE_US);
        }
    }
    uv_mutex_unlock(&self->lock);
}

void peers_allow_silence(peers *self, uint32_t pipe) {
    uv_mutex_lock(&self->lock);
    peer *found = find(self, pipe);
    if (found) {
        found->may_be_silent = true;
    }
    uv_mutex_unlock(&self->lock);
}

bool peers_has(peers *self, uint32_t pipe) {
    uv_mutex_lock(&self->lock);
    bool has = find(self, pipe) != NULL;
    uv_mutex_unlock(&self->lock);
    return has;
}

uint32_t *peers_idle(peers *self, int64_t now_us, size_t *count) {
    uint32_t *pipes = NULL;
    *count = 0;
    uv_mutex_lock(&self->lock);
    for (const linked_node *at = self->all.first; at; at = at->next) {
        const peer *one = at->item;
        if (now_us >= one->deadline_us) {
            APPEND(pipes, *count, one->pipe);
        }
    }
    uv_mutex_unlock(&self->lock);
    return pipes;
}

size_t peers_count(peers *self) {
    uv_mutex_lock(&self->lock);
    size_t count = self->placed;
    uv_mutex_unlock(&self->lock);
    return count;
}
