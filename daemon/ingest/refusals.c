#include "refusals.h"

#include "alloc.h"
#include "log.h"
#include "os_clock.h"

#include <string.h>
#include <uv.h>

enum {
    KEPT = 16,
    /* In each such period a refusal is logged once, and at most KEPT are logged. */
    LOG_PERIOD_US = 60 * 1000000,
};

typedef struct {
    phrase peer;
    phrase reason;
    int64_t count;
    int64_t last_unix_us;
    int64_t logged_period;
} refusal;

struct refusals {
    uv_mutex_t lock;
    refusal recent[KEPT]; /* newest first */
    size_t count;
    int64_t total;
    int64_t period;
    int logged_in_period;
};

refusals *refusals_new(void) {
    refusals *self = alloc_zeroed(1, sizeof *self);
    uv_mutex_init(&self->lock);
    return self;
}

void refusals_free(refusals *self) {
    uv_mutex_destroy(&self->lock);
    free(self);
}

static bool take_turn_to_log(refusals *self, refusal *latest) {
    int64_t period = monotonic_us() / LOG_PERIOD_US + 1;
    self->logged_in_period = period == self->period ? self->logged_in_period : 0;
    self->period = period;
    if (latest->logged_period == period || self->logged_in_period == KEPT) {
        return false;
    }
    latest->logged_period = period;
    self->logged_in_period++;
    return true;
}

void refusals_add(refusals *self, const char *peer, const char *reason) {
    refusal latest = {.peer = phrase_of("%s", peer), .reason = phrase_of("%s", reason)};
    uv_mutex_lock(&self->lock);
    size_t at = 0;
    while (at < self->count && (strcmp(self->recent[at].peer.text, latest.peer.text) != 0 ||
                                strcmp(self->recent[at].reason.text, latest.reason.text) != 0)) {
        at++;
    }
    if (at < self->count) {
        latest = self->recent[at];
    } else if (self->count < KEPT) {
        self->count++;
    } else {
        at--;
    }
    latest.count++;
    latest.last_unix_us = unix_us();
    bool logs = take_turn_to_log(self, &latest);
    memmove(self->recent + 1, self->recent, at * sizeof latest);
    self->recent[0] = latest;
    self->total++;
    uv_mutex_unlock(&self->lock);
    if (logs) {
        log_line(LEVEL_WARNING, "refused %s: %s", peer, reason);
    }
}

void refusals_report(refusals *self, report *out) {
    static const table_column COLUMNS[] = {
        {"last", "last"}, {"peer", "peer"}, {"count", "times"}, {"reason", "reason"}};
    uv_mutex_lock(&self->lock);
    report_field(out, "refusals", "Refusals", value_count(self->total));
    report_break(out);
    table *rows = report_table(out, "refused", "Refused lately:", COLUMNS, COUNT_OF(COLUMNS));
    for (size_t i = 0; i < self->count; i++) {
        const refusal *one = &self->recent[i];
        table_add_row(rows, (value[]){value_number((double)one->last_unix_us, UNIT_TIME),
                                      value_text(one->peer.text), value_count(one->count),
                                      value_text(one->reason.text)});
    }
    uv_mutex_unlock(&self->lock);
}
