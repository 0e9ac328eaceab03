/* The sessions that are running now: their states and their windows. One that ends or is lost
 * leaves, and only the store remembers it. Any thread may call; `now_us` is monotonic. */
#ifndef FRAMEWATCH_REGISTRY_H
#define FRAMEWATCH_REGISTRY_H

#include "intake.h"

typedef struct {
    int64_t hang_us;
    int64_t loading_hang_us;
    int64_t lost_us;
} session_limits;

/* What a reply tells a running session. */
typedef struct {
    int64_t id;
    int64_t next;
    wire_hud hud;
} standing;

typedef struct registry registry;

registry *registry_new(session_limits limits);
void registry_free(registry *self);

/* Notes a sign of life. False if the session is not running. */
bool registry_hear(registry *self, const session_key *key, const pulse *heard, int64_t now_us,
                   standing *out);
/* Fails if the delivery would take a running session past its limits on names. */
bool registry_admit(registry *self, const delivery *arriving, fault *error);
/* Takes in a delivery that is stored. Returns whether that started, or restarted, the session. */
bool registry_commit(registry *self, const delivery *stored, const pulse *heard, int64_t now_us,
                     standing *out);

/* Returns whether a session that has been silent too long is lost, given its last pulse. */
typedef bool (*silence_judge)(void *context, int64_t id, const pulse *last);

/* Removes the sessions that are lost. */
void registry_expire(registry *self, int64_t now_us, silence_judge is_lost, void *context);
void registry_forget(registry *self, int64_t id);

/* Sets the state, and the open phase if hung, of a stored session that is running. */
void registry_describe(registry *self, source_info *info, int64_t now_us);
size_t registry_count(registry *self);

#endif
