/* Which group a session counts in. */
#include "fleet.h"

#include "alloc.h"
#include "window.h"

#include <stdio.h>
#include <string.h>

/* When room is needed, a group that has had no session for a day makes way, or the builds of past
 * weeks would take it all. Prometheus has long stopped taking rates of it by then. */
static const int64_t STALE_US = INT64_C(86400) * 1000000;

static void set_label(char *label, size_t capacity, const char *name) {
    buffer printable = {0};
    text_add_printable(&printable, name ? name : "");
    snprintf(label, capacity, "%s",
             printable.length < capacity ? buffer_text(&printable) : FLEET_OVERFLOW);
    buffer_free(&printable);
}

static fleet_labels labels_of(const char *app, const char *build, const char *server) {
    fleet_labels labels = {0};
    set_label(labels.app, sizeof labels.app, app);
    set_label(labels.build, sizeof labels.build, build);
    set_label(labels.server, sizeof labels.server, server);
    return labels;
}

/* Null if there is neither such a group nor room for it. */
static fleet_group *group_for(fleet *self, const fleet_labels *labels, size_t most,
                              int64_t now_us) {
    fleet_group *stale = NULL;
    for (size_t i = 0; i < self->count; i++) {
        fleet_group *group = self->groups[i];
        if (memcmp(&group->labels, labels, sizeof *labels) == 0) {
            return group;
        }
        stale = group->running == 0 && now_us - group->left_us >= STALE_US ? group : stale;
    }
    if (self->count < most) {
        stale = alloc_zeroed(1, sizeof *stale);
        stale->position = self->count;
        APPEND(self->groups, self->count, stale);
    }
    if (stale) {
        *stale = (fleet_group){.labels = *labels, .position = stale->position};
    }
    return stale;
}

fleet_group *fleet_join(fleet *self, const source_info *info, size_t most, int64_t now_us) {
    fleet_labels labels = labels_of(info->app, info->build, source_info_tag(info, "server"));
    fleet_group *group = group_for(self, &labels, most, now_us);
    if (!group) {
        labels = labels_of(info->app, info->build, FLEET_OVERFLOW);
        group = group_for(self, &labels, most + most / 4 + 1, now_us);
    }
    if (!group) {
        labels = labels_of(FLEET_OVERFLOW, FLEET_OVERFLOW, FLEET_OVERFLOW);
        group = group_for(self, &labels, SIZE_MAX, now_us);
    }
    group->running++;
    group->budget_us = window_budget_us(info);
    return group;
}

void fleet_leave(fleet_group *group, int64_t now_us) {
    group->running--;
    group->left_us = now_us;
}

void fleet_free(fleet *self) {
    for (size_t i = 0; i < self->count; i++) {
        free(self->groups[i]);
    }
    free(self->groups);
}
