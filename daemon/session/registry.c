#include "registry.h"

#include "alloc.h"
#include "session_index.h"
#include "window.h"

#include <pthread.h>

typedef struct {
    session_entry entry;
    int64_t next;
    pulse pulse;
    int64_t heard_us;
    frames window;
    wire_hud hud;
} running_session;

struct registry {
    pthread_mutex_t lock;
    session_limits limits;
    session_index index;
};

registry *registry_new(session_limits limits) {
    registry *self = alloc_zeroed(1, sizeof *self);
    pthread_mutex_init(&self->lock, NULL);
    self->limits = limits;
    return self;
}

static void remove_session(registry *self, running_session *session) {
    session_index_remove(&self->index, &session->entry);
    frames_free(&session->window);
    free(session);
}

void registry_free(registry *self) {
    while (self->index.count > 0) {
        remove_session(self, (running_session *)self->index.entries[0]);
    }
    pthread_mutex_destroy(&self->lock);
    free(self);
}

static standing standing_of(const running_session *session) {
    return (standing){session->entry.id, session->next, session->hud};
}

bool registry_hear(registry *self, const session_key *key, const pulse *heard, int64_t now_us,
                   standing *out) {
    pthread_mutex_lock(&self->lock);
    running_session *session = session_index_by_key(&self->index, key);
    if (session) {
        session->pulse = *heard;
        session->heard_us = now_us;
        *out = standing_of(session);
    }
    pthread_mutex_unlock(&self->lock);
    return session != NULL;
}

bool registry_admit(registry *self, const delivery *arriving, fault *error) {
    pthread_mutex_lock(&self->lock);
    const running_session *session = session_index_by_key(&self->index, &arriving->key);
    bool ok = !session || window_check_names(&session->window, &arriving->frames, error);
    pthread_mutex_unlock(&self->lock);
    return ok;
}

bool registry_commit(registry *self, const delivery *stored, const pulse *heard, int64_t now_us,
                     standing *out) {
    const receipt *result = &stored->receipt;
    pthread_mutex_lock(&self->lock);
    running_session *session = session_index_by_key(&self->index, &stored->key);
    bool starts = !session || session->entry.id != result->id;
    if (starts) {
        if (session) {
            remove_session(self, session); /* deleted while its game kept running */
        }
        session = alloc_zeroed(1, sizeof *session);
        *session = (running_session){
            .entry = {.key = stored->key, .id = result->id}, .pulse = *heard, .heard_us = now_us};
        session_index_add(&self->index, &session->entry);
    }
    session->next = result->next;
    window_add(&session->window, result->window_frames, &stored->frames, result->first_new);
    session->hud = window_hud(&session->window);
    *out = standing_of(session);
    if (result->ended) {
        remove_session(self, session);
    }
    pthread_mutex_unlock(&self->lock);
    return starts && !result->ended;
}

void registry_expire(registry *self, int64_t now_us, silence_judge is_lost, void *context) {
    pthread_mutex_lock(&self->lock);
    for (size_t i = self->index.count; i-- > 0;) {
        running_session *session = (running_session *)self->index.entries[i];
        if (now_us - session->heard_us >= self->limits.lost_us &&
            is_lost(context, session->entry.id, &session->pulse)) {
            remove_session(self, session);
        }
    }
    pthread_mutex_unlock(&self->lock);
}

void registry_forget(registry *self, int64_t id) {
    pthread_mutex_lock(&self->lock);
    running_session *session = session_index_by_id(&self->index, id);
    if (session) {
        remove_session(self, session);
    }
    pthread_mutex_unlock(&self->lock);
}

/* Only the game's own word makes it hung. Silence may be the network's fault. */
static session_state state_of(const registry *self, const pulse *heard) {
    int64_t hang_us = heard->loading ? self->limits.loading_hang_us : self->limits.hang_us;
    return heard->paused ? STATE_PAUSED : heard->open_us >= hang_us ? STATE_HUNG : STATE_LIVE;
}

void registry_describe(registry *self, source_info *info, int64_t now_us) {
    pthread_mutex_lock(&self->lock);
    const running_session *session = session_index_by_id(&self->index, info->id);
    if (session && info->state != STATE_ENDED) {
        info->state = state_of(self, &session->pulse);
        if (info->state == STATE_HUNG) {
            const char *phase = session->pulse.open_phase;
            info->open_us = session->pulse.open_us + (now_us - session->heard_us);
            info->open_phase = phase[0] ? alloc_text(phase) : NULL;
        }
    }
    pthread_mutex_unlock(&self->lock);
}

size_t registry_count(registry *self) {
    pthread_mutex_lock(&self->lock);
    size_t count = self->index.count;
    pthread_mutex_unlock(&self->lock);
    return count;
}
