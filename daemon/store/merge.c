/* Merges small committed batches into compressed blocks, and trims the journal behind them.
 *
 * A game at 60 FPS sends 15 frames a batch, too few to compress. After 69 batches its session has
 * over 1,024 frames waiting, and is due. In one transaction, a step then:
 *
 * 1. joins the waiting batches of each session that is due, and writes them as a block;
 * 2. notes in the session's row the last journal row that is now in blocks, `merged_journal`;
 * 3. deletes the journal rows that are older than any that a session still needs.
 *
 * Memory changes only once that has committed, so a failed step is simply tried again. After a
 * crash, merge_recover() reads back the batches that come after each session's `merged_journal`. */
#include "store_parts.h"

#include "block.h"
#include "varint.h"

#include <assert.h>

enum {
    /* Larger blocks compress no better, and a session holds this much in memory. */
    DUE_ROWS = 1024,
    DUE_BYTES = 64 * 1024,
    /* A quiet session must not hold up the trimming of the journal for longer. */
    DUE_AGE_US = 60 * 1000000,
    /* Cuts a backlog into blocks that stay within what block_decode() takes. */
    CUT_ROWS = 4096,
    CUT_BYTES = 1 << 20,
    CUT_SERIES = BLOCK_MAX_SERIES / 2,
    /* Keeps a step to some milliseconds, so that commits are not held up. */
    SESSIONS_PER_STEP = 32,
};

static bool is_stale(int64_t since_unix_us, int64_t now_unix_us) {
    return period_passed(&since_unix_us, now_unix_us, DUE_AGE_US);
}

static bool is_due(const open_session *session, int64_t now_unix_us) {
    return session->unmerged_rows >= DUE_ROWS || session->unmerged.length >= DUE_BYTES ||
           session->info.state == STATE_ENDED ||
           is_stale(session->unmerged_since_unix_us, now_unix_us);
}

static void write_session(store *self, const open_session *session, int64_t *last_block,
                          int64_t now_unix_us) {
    assert(session->unmerged.length > 0 && session->oldest_journal <= self->last_journal);
    frames piece = {0}, merged = {0};
    size_t merged_bytes = 0;
    cursor in = cursor_over(session->unmerged.bytes, session->unmerged.length);
    while (cursor_left(&in) > 0 && !self->db.failed) {
        cursor block = cursor_bytes(&in);
        fault error;
        if (!block_decode(block.at, cursor_left(&block), &piece, &error)) {
            database_fail(&self->db, &error);
        }
        frames_append(&merged, &piece, ALL_FRAMES);
        merged_bytes += cursor_left(&block);
        if (cursor_left(&in) == 0 || merged.count >= CUT_ROWS || merged_bytes >= CUT_BYTES ||
            merged.series_count >= CUT_SERIES) {
            frames_prune(&merged);
            block_row_write(self, session, &merged, ++*last_block, now_unix_us);
            frames_free(&merged);
            frames_free(&piece);
            merged_bytes = 0;
        }
    }
    frames_free(&merged);
    frames_free(&piece);
    session_row_write_counts(self, &session->info, session->last_start_us, now_unix_us);
}

static void release_idle_sessions(store *self, int64_t now_unix_us) {
    for (size_t i = self->open.count; i-- > 0;) {
        open_session *session = (open_session *)self->open.entries[i];
        bool is_idle =
            session->info.state == STATE_ENDED || is_stale(session->written_unix_us, now_unix_us);
        if (is_idle && session->unmerged.length == 0) {
            session_release(self, session);
        }
    }
}

bool merge_step(store *self, int64_t now_unix_us, bool everything, bool *has_more, fault *error) {
    open_session *chosen[SESSIONS_PER_STEP];
    size_t count = 0;
    int64_t oldest_needed = self->last_journal + 1;
    for (size_t i = 0; i < self->open.count; i++) {
        open_session *session = (open_session *)self->open.entries[i];
        if (session->unmerged.length == 0) {
            continue;
        }
        bool wanted = everything || is_due(session, now_unix_us);
        if (wanted && count < SESSIONS_PER_STEP) {
            chosen[count++] = session;
            continue;
        }
        *has_more |= wanted;
        if (session->oldest_journal < oldest_needed) {
            oldest_needed = session->oldest_journal;
        }
    }
    int64_t last_block = self->last_block;
    if (count > 0 || everything) {
        database_begin(&self->db);
        for (size_t i = 0; i < count; i++) {
            write_session(self, chosen[i], &last_block, now_unix_us);
        }
        database_run(&self->db, "DELETE FROM journal WHERE id < ?", WITH(INTEGER(oldest_needed)));
        if (!database_finish(&self->db, error)) {
            return false;
        }
    }
    uv_mutex_lock(&self->memory_lock);
    self->last_block = last_block;
    for (size_t i = 0; i < count; i++) {
        buffer_free(&chosen[i]->unmerged);
        chosen[i]->unmerged_rows = 0;
    }
    uv_mutex_unlock(&self->memory_lock);
    release_idle_sessions(self, now_unix_us);
    return true;
}

/* A deleted session has no row, and its batches are skipped like those that are merged. */
static void recover_row(store *self, int64_t journal, cursor in, frames *scratch) {
    while (cursor_left(&in) > 0 && !self->db.failed) {
        int64_t id = (int64_t)cursor_at_most(&in, INT64_MAX);
        cursor block = cursor_bytes(&in);
        fault error;
        if (in.failed || !block_decode(block.at, cursor_left(&block), scratch, &error)) {
            fail(&error, FAULT_STORAGE, "row %lld of the journal is damaged", (long long)journal);
            database_fail(&self->db, &error);
        }
        bool is_needed =
            database_integer(&self->db, "SELECT merged_journal < ? FROM sessions WHERE id = ?",
                             WITH(INTEGER(journal), INTEGER(id)));
        open_session *session = is_needed ? session_open_by_id(self, id) : NULL;
        if (session) {
            session_hold(self, session, scratch, block.at, cursor_left(&block), journal, 0);
        }
        frames_free(scratch);
    }
}

bool merge_recover(store *self, fault *error) {
    database *db = &self->db;
    database_begin(db);
    self->last_block = database_integer(db, "SELECT max(id) FROM blocks", NULL);
    self->last_journal = database_integer(db, "SELECT max(merged_journal) FROM sessions", NULL);
    frames scratch = {0};
    sqlite3_stmt *rows = database_query(db, "SELECT id, data FROM journal ORDER BY id", NULL);
    while (database_row(db, rows)) {
        int64_t journal = sqlite3_column_int64(rows, 0);
        const void *data = sqlite3_column_blob(rows, 1);
        recover_row(self, journal, cursor_over(data, (size_t)sqlite3_column_bytes(rows, 1)),
                    &scratch);
        self->last_journal = journal > self->last_journal ? journal : self->last_journal;
    }
    return database_finish(db, error);
}
