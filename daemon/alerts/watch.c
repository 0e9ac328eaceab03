#include "alerting_parts.h"

#include "alloc.h"
#include "play.h"
#include "window.h"

#include <string.h>

watch *watch_for(watched_session *session, const char *name) {
    for (size_t i = 0; i < session->watch_count; i++) {
        if (strcmp(session->watches[i].name, name) == 0) {
            return &session->watches[i];
        }
    }
    APPEND(session->watches, session->watch_count, (watch){.name = alloc_text(name)});
    return &session->watches[session->watch_count - 1];
}

void watch_fire(alerting *self, watched_session *session, watch *which, alert details,
                const frames *set) {
    details.session = source_info_copy(&session->info);
    alert_set(&details, ALERT_NAME, which->name);
    which->alarm.is_firing = true;
    which->firing = alloc_zeroed(1, sizeof *which->firing);
    *which->firing = details;
    if (set->count < LEAST_JUDGED_FRAMES) {
        self->parts.fire(self->parts.context, which->firing, NULL);
        return;
    }
    causes study = causes_study(set, window_budget_us(&session->info));
    self->parts.fire(self->parts.context, which->firing, &study);
    causes_free(&study);
}

void watch_resolve(alerting *self, watch *which, const char *reason) {
    if (which->firing) {
        alert_set(which->firing, ALERT_RESOLUTION, reason);
        self->parts.resolve(self->parts.context, which->firing);
        alert_free_all(which->firing, 1);
        *which = (watch){.name = which->name};
    }
}

static bool add_block(void *context, const frames *block, fault *error) {
    (void)error;
    for (play_stretch play = {0}; frames_next_play(block, &play);) {
        frames_append_rows(context, block, play.range);
    }
    return true;
}

bool watch_load(source *stored, size_t count, frames *set, fault *error) {
    frame_range all = stored->info.range;
    frame_range last = range_overlap(all, (frame_range){all.end - (int64_t)count, all.end});
    bool ok = stored->scan(stored, last, add_block, set, error);
    window_prepare(set, &stored->info);
    return ok;
}
