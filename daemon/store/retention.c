/* Removes the oldest blocks, whichever session they belong to, once the store is too large or they
 * are too old. With a limit of 2 GB, it starts above 2 GB and goes on until 1.8 GB are left.
 *
 * It works in short steps, so that commits are not held up. Each step:
 *
 * 1. plans: takes up to 64 of the oldest blocks of unpinned sessions, and sums them by session;
 * 2. deletes them in one transaction, and moves each session's first frame up. A session goes with
 *    its last block, unless it is still being written;
 * 3. once that has committed, changes the open sessions in memory to match, and logs each cut.
 *
 * A failed step changes nothing. If only pinned sessions are left, the store stays over its size.
 */
#include "store_parts.h"

#include <assert.h>

enum {
    ROWS_PER_STEP = 64,
    AGE_PERIOD_US = 60 * 1000000,
    SIZE_PERIOD_US = 1000000,
    /* Once over the limit it frees this share, so that it trims now and then, not all the time. */
    FREED_PERCENT = 10,
};

/* What one step takes from one session. */
typedef struct {
    open_session *session;
    int64_t last_block;
    int64_t end_frame;
    int64_t frames;
    int64_t dropped;
    int64_t begin_us;
    bool is_whole;
} session_cut;

typedef struct {
    session_cut cuts[ROWS_PER_STEP];
    size_t count;
} plan;

static int64_t used_bytes(database *db) {
    return database_integer(db,
                            "SELECT (page_count - freelist_count) * page_size FROM "
                            "pragma_page_count, pragma_freelist_count, pragma_page_size",
                            NULL);
}

static session_cut *cut_for(store *self, plan *step, int64_t id) {
    for (size_t i = 0; i < step->count; i++) {
        if (step->cuts[i].session->entry.id == id) {
            return &step->cuts[i];
        }
    }
    open_session *session = session_open_by_id(self, id);
    if (!session) {
        return NULL;
    }
    assert(step->count < ROWS_PER_STEP);
    step->cuts[step->count] =
        (session_cut){.session = session, .end_frame = session->info.range.first};
    return &step->cuts[step->count++];
}

static void plan_blocks(store *self, int64_t oldest_unix_us, int64_t excess_bytes, plan *step) {
    sqlite3_stmt *rows = database_query(
        &self->db,
        "SELECT b.id, b.session, b.end_frame, b.frames, b.dropped, b.written_unix_us, "
        "length(b.data) FROM blocks b CROSS JOIN sessions s ON s.id = b.session "
        "WHERE NOT s.pinned ORDER BY b.id LIMIT ?",
        WITH(INTEGER(ROWS_PER_STEP)));
    while (database_row(&self->db, rows)) {
        bool goes = excess_bytes > 0 || sqlite3_column_int64(rows, 5) < oldest_unix_us;
        session_cut *taken = goes ? cut_for(self, step, sqlite3_column_int64(rows, 1)) : NULL;
        if (!taken) {
            break;
        }
        taken->last_block = sqlite3_column_int64(rows, 0);
        taken->end_frame = sqlite3_column_int64(rows, 2);
        taken->frames += sqlite3_column_int64(rows, 3);
        taken->dropped += sqlite3_column_int64(rows, 4);
        excess_bytes -= sqlite3_column_int64(rows, 6);
    }
    sqlite3_reset(rows);
}

/* Sessions that never had a frame have no block to go with. */
static void plan_empty_sessions(store *self, int64_t oldest_unix_us, plan *step) {
    sqlite3_stmt *rows = database_query(
        &self->db,
        "SELECT id FROM sessions s WHERE NOT pinned AND written_unix_us < ? AND NOT EXISTS "
        "(SELECT 1 FROM blocks WHERE session = s.id)",
        WITH(INTEGER(oldest_unix_us)));
    while (step->count < ROWS_PER_STEP && database_row(&self->db, rows)) {
        int64_t id = sqlite3_column_int64(rows, 0);
        if (!session_index_by_id(&self->open, id)) {
            cut_for(self, step, id);
        }
    }
    sqlite3_reset(rows);
}

static void write_cut(database *db, session_cut *taken) {
    const open_session *session = taken->session;
    int64_t id = session->entry.id;
    database_run(db, "DELETE FROM blocks WHERE session = ? AND end_frame <= ? AND id <= ?",
                 WITH(INTEGER(id), INTEGER(taken->end_frame), INTEGER(taken->last_block)));
    bool has_blocks =
        database_integer(db, "SELECT 1 FROM blocks WHERE session = ?", WITH(INTEGER(id)));
    bool is_being_written = session->unmerged.length > 0 ||
                            (session->written_unix_us != 0 && session->info.state != STATE_ENDED);
    taken->is_whole = !has_blocks && !is_being_written;
    if (taken->is_whole) {
        database_run(db, "DELETE FROM sessions WHERE id = ?", WITH(INTEGER(id)));
        return;
    }
    taken->begin_us = database_integer(
        db,
        "SELECT coalesce((SELECT begin_us FROM blocks WHERE session = ?1 AND frames > 0 "
        "ORDER BY end_frame LIMIT 1), end_us) FROM sessions WHERE id = ?1",
        WITH(INTEGER(id)));
    database_run(db,
                 "UPDATE sessions SET first_frame = ?, frames = frames - ?, dropped = dropped - ?, "
                 "begin_us = ? WHERE id = ?",
                 WITH(INTEGER(taken->end_frame), INTEGER(taken->frames), INTEGER(taken->dropped),
                      INTEGER(taken->begin_us), INTEGER(id)));
}

static void apply_cut(store *self, const session_cut *taken, const char *reason) {
    source_info *info = &taken->session->info;
    buffer message = {0};
    phrase part = phrase_of("the oldest %s of ", counted(taken->frames, "frame", "frames").text);
    buffer_printf(&message, "retention removed %s%s: %s", taken->is_whole ? "" : part.text,
                  source_info_title(info).text, reason);
    if (self->options.log) {
        self->options.log(message.bytes);
    }
    buffer_free(&message);
    if (taken->is_whole) {
        session_release(self, taken->session);
        return;
    }
    uv_mutex_lock(&self->memory_lock);
    info->range.first = taken->end_frame;
    info->frame_count -= taken->frames;
    info->dropped -= taken->dropped;
    info->begin_us = taken->begin_us;
    uv_mutex_unlock(&self->memory_lock);
}

/* How much to free now. */
static int64_t excess_bytes(store *self, int64_t now_unix_us) {
    int64_t most = self->options.most_bytes;
    if (most == 0 || (!self->is_shrinking &&
                      !period_passed(&self->size_checked_unix_us, now_unix_us, SIZE_PERIOD_US))) {
        return 0;
    }
    int64_t used = used_bytes(&self->db), goal = most - most / 100 * FREED_PERCENT;
    self->is_shrinking = used > (self->is_shrinking ? goal : most);
    return self->is_shrinking ? used - goal : 0;
}

bool retention_step(store *self, int64_t now_unix_us, bool *has_more, fault *error) {
    int64_t age_us = self->options.most_age_us;
    int64_t excess = excess_bytes(self, now_unix_us);
    bool checks_age =
        age_us > 0 && period_passed(&self->age_checked_unix_us, now_unix_us, AGE_PERIOD_US);
    if (excess == 0 && !checks_age) {
        return database_finish(&self->db, error);
    }
    int64_t oldest_unix_us = age_us > 0 ? now_unix_us - age_us : INT64_MIN;
    plan step = {0};
    database_begin(&self->db);
    plan_blocks(self, oldest_unix_us, excess, &step);
    if (step.count == 0) {
        plan_empty_sessions(self, excess > 0 ? INT64_MAX : oldest_unix_us, &step);
    }
    for (size_t i = 0; i < step.count; i++) {
        write_cut(&self->db, &step.cuts[i]);
    }
    bool ok = database_finish(&self->db, error);
    phrase reason =
        excess > 0
            ? phrase_of(
                  "the store is over %s (--keep-size)",
                  value_phrase(value_number((double)self->options.most_bytes, UNIT_BYTES)).text)
            : phrase_of("older than %s (--keep-age)",
                        value_phrase(value_seconds((double)age_us)).text);
    for (size_t i = 0; ok && i < step.count; i++) {
        apply_cut(self, &step.cuts[i], reason.text);
    }
    if (ok && step.count > 0) {
        self->age_checked_unix_us = checks_age ? 0 : self->age_checked_unix_us;
        *has_more = true;
    } else {
        self->is_shrinking = false; /* what is left is pinned */
    }
    return ok;
}
