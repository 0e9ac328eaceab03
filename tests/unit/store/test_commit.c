#include "store_driver.h"

enum {
    GAMES = 3,
    GAME_FRAMES = 16000,
};

typedef struct {
    frames played;
    frames expected;
    int64_t id;
    int64_t next;
} game;

/* Sends a batch that may repeat frames, or skip some. */
static void play(store *sessions, uint64_t *seed, int number, game *self) {
    size_t kind = self->next > 0 ? random_below(seed, 12) : 2;
    int64_t first = self->next + (kind == 0   ? -(int64_t)random_below(seed, 30)
                                  : kind == 1 ? 40
                                              : 0);
    frame_range range = {first, first + 1 + (int64_t)random_below(seed, kind == 3 ? 1600 : 30)};
    if (range.first < 0 || range.end > GAME_FRAMES) {
        return;
    }
    receipt result = deliver(sessions, number, &self->played, range, false);
    assert_int_equal(result.status, RECEIPT_STORED);
    assert_int_equal(result.is_new, self->id == 0);
    assert_true(self->id == 0 || self->id == result.id);
    frames_add_gap(&self->expected, (frame_range){self->next, range.first});
    frames_append(&self->expected, &self->played,
                  range_overlap(range, (frame_range){self->next, INT64_MAX}));
    self->id = result.id;
    self->next = range.end > self->next ? range.end : self->next;
    assert_int_equal(result.next, self->next);
}

TEST(each_frame_is_stored_once_through_resends_merges_crashes_and_restarts) {
    uint64_t seed = 17;
    game games[GAMES] = {0};
    for (size_t i = 0; i < GAMES; i++) {
        games[i].played = random_frames(&seed, 0, 0, GAME_FRAMES);
    }
    const char *folder = new_folder();
    store *sessions = open_store(folder, (store_options){0});
    for (int step = 0; step < 500; step++) {
        int chosen = (int)random_below(&seed, GAMES);
        play(sessions, &seed, chosen, &games[chosen]);
        now_unix_us += (int64_t)random_below(&seed, 3) * SECOND_US;
        size_t event = random_below(&seed, 60);
        if (event < 30) {
            maintain(sessions);
        } else if (event < 33) {
            folder = event == 30 ? folder : copy_folder(folder);
            close_store(sessions);
            sessions = open_store(folder, (store_options){0});
        }
        if (event % 4 == 0 || event == 31) {
            assert_stored(sessions, games[chosen].id, &games[chosen].expected);
        }
    }
    for (size_t i = 0; i < GAMES; i++) {
        assert_stored(sessions, games[i].id, &games[i].expected);
        frames_free(&games[i].played);
        frames_free(&games[i].expected);
    }
    close_store(sessions);
    assert_int_equal(run_sql(folder, "SELECT count(*) FROM journal"), 0);
}

static frames steady(size_t count) {
    frames set = {0};
    add_frames(&set, count, 16000);
    return set;
}

TEST(small_batches_are_merged_and_a_quiet_session_does_not_hold_the_journal) {
    const char *folder = new_folder();
    store *sessions = open_store(folder, (store_options){0});
    frames set = steady(3000);
    deliver(sessions, 2, &set, (frame_range){0, 1}, false);
    for (int64_t first = 0; first < 3000; first += 15) {
        deliver(sessions, 1, &set, (frame_range){first, first + 15}, false);
        maintain(sessions);
    }
    assert_int_equal(run_sql(folder, "SELECT count(*) FROM blocks"), 2);
    now_unix_us += 61 * SECOND_US;
    maintain(sessions);
    assert_int_equal(run_sql(folder, "SELECT count(*) FROM journal"), 0);
    assert_int_equal(run_sql(folder, "SELECT sum(frames) FROM blocks"), 3001);
    close_store(sessions);
    frames_free(&set);
}

TEST(a_large_batch_skips_the_journal_unless_frames_wait_before_it) {
    const char *folder = new_folder();
    store *sessions = open_store(folder, (store_options){0});
    frames set = steady(3010), first_two = steady(2000);
    int64_t id = deliver(sessions, 1, &set, (frame_range){0, 1000}, false).id;
    deliver(sessions, 1, &set, (frame_range){900, 2000}, false);
    assert_int_equal(run_sql(folder, "SELECT count(*) FROM journal"), 0);
    assert_stored(sessions, id, &first_two);
    deliver(sessions, 1, &set, (frame_range){2000, 2010}, false);
    deliver(sessions, 1, &set, (frame_range){2010, 3010}, false);
    assert_int_equal(run_sql(folder, "SELECT sum(frames) FROM blocks"), 2000);
    store *after_a_crash = open_store(copy_folder(folder), (store_options){0});
    assert_stored(after_a_crash, id, &set);
    close_store(after_a_crash);
    close_store(sessions);
    frames_free(&set);
    frames_free(&first_two);
}

static void deliver_together(store *sessions, const frames *const *sets, frame_range range,
                             receipt_status expected) {
    delivery sent[GAMES] = {0}, *group[GAMES];
    for (size_t i = 0; i < GAMES; i++) {
        sent[i] = (delivery){.key = {{(uint8_t)i}}, .has_description = true, .first = range.first};
        source_info_set_tag(&sent[i].description, "app", "game");
        frames_append(&sent[i].frames, sets[i], range);
        group[i] = &sent[i];
    }
    fault error;
    store_commit(sessions, group, GAMES, now_unix_us, &error);
    for (size_t i = 0; i < GAMES; i++) {
        assert_int_equal(sent[i].receipt.status, expected);
        delivery_free(&sent[i]);
    }
}

TEST(large_and_small_batches_in_one_commit_fail_together_and_outlive_a_crash_together) {
    const char *folder = new_folder();
    store *sessions = open_store(folder, (store_options){0});
    frames large = steady(2000), small = steady(1010), first = steady(1000);
    const frames *sets[GAMES] = {&large, &small, &large};
    deliver_together(sessions, sets, (frame_range){0, 1000}, RECEIPT_STORED);
    source *early = read_session(sessions, 1);
    require(early);
    /* The journal's row is written last, when both large batches are in blocks already. */
    run_sql(folder, "CREATE TRIGGER broken BEFORE INSERT ON journal "
                    "BEGIN SELECT raise(ABORT, 'no room'); END");
    deliver_together(sessions, sets, (frame_range){1000, 2000}, RECEIPT_RETRY);
    for (int64_t id = 1; id <= GAMES; id++) {
        assert_stored(sessions, id, &first);
    }
    run_sql(folder, "DROP TRIGGER broken");
    deliver_together(sessions, sets, (frame_range){1000, 2000}, RECEIPT_STORED);
    assert_source_has(early, &first, &(uint64_t){1});
    source_close(early);
    store *after_a_crash = open_store(copy_folder(folder), (store_options){0});
    for (int64_t id = 1; id <= GAMES; id++) {
        assert_stored(sessions, id, sets[id - 1]);
        assert_stored(after_a_crash, id, sets[id - 1]);
    }
    close_store(after_a_crash);
    close_store(sessions);
    frames_free(&large);
    frames_free(&small);
    frames_free(&first);
}

TEST(a_failed_commit_acknowledges_nothing_and_can_be_repeated) {
    const char *folder = new_folder();
    store *sessions = open_store(folder, (store_options){0});
    frames set = steady(20), first_half = steady(10);
    int64_t id = deliver(sessions, 1, &set, (frame_range){0, 10}, false).id;
    run_sql(
        folder,
        "CREATE TRIGGER broken BEFORE INSERT ON journal BEGIN SELECT raise(ABORT, 'no room'); END");
    for (int number = 1; number <= 2; number++) {
        receipt result = deliver(sessions, number, &set, (frame_range){0, 20}, true);
        assert_int_equal(result.status, RECEIPT_RETRY);
        assert_contains(result.reason, "no room");
    }
    assert_stored(sessions, id, &first_half);
    assert_null(read_session(sessions, id + 1));
    run_sql(folder, "DROP TRIGGER broken");
    for (int number = 1; number <= 2; number++) {
        assert_stored(sessions, deliver(sessions, number, &set, (frame_range){0, 20}, true).id,
                      &set);
    }
    close_store(sessions);
    frames_free(&set);
    frames_free(&first_half);
}

TEST(a_goodbye_counts_the_last_drops_once_and_closes_the_session) {
    store *sessions = open_store(new_folder(), (store_options){0});
    frames set = steady(10), later = steady(40);
    int64_t id = deliver(sessions, 1, &set, (frame_range){0, 10}, false).id;
    frames_add_marker(&set, 25, "quit");
    for (int repeat = 0; repeat < 2; repeat++) {
        assert_true(deliver(sessions, 1, &set, (frame_range){25, 26}, true).ended);
        maintain(sessions);
    }
    assert_int_equal(deliver(sessions, 1, &later, (frame_range){25, 40}, false).status,
                     RECEIPT_REFUSED);
    frames_add_gap(&set, (frame_range){10, 25});
    assert_stored(sessions, id, &set);
    close_store(sessions);
    frames_free(&set);
    frames_free(&later);
}

TEST(an_unknown_session_must_describe_itself) {
    store *sessions = open_store(new_folder(), (store_options){0});
    delivery sent = {.key = {{9}}, .first = 500};
    fault error;
    require(store_commit(sessions, &(delivery *){&sent}, 1, now_unix_us, &error));
    assert_int_equal(sent.receipt.status, RECEIPT_UNKNOWN_SESSION);
    assert_null(read_session(sessions, 1));
    close_store(sessions);
}

TEST(a_source_does_not_change_while_it_is_open) {
    store *sessions = open_store(new_folder(), (store_options){0});
    frames set = steady(4000), before = steady(1600);
    int64_t id = deliver(sessions, 1, &set, (frame_range){0, 1500}, false).id;
    maintain(sessions);
    deliver(sessions, 1, &set, (frame_range){1500, 1600}, false);
    source *read = read_session(sessions, id);
    require(read);
    deliver(sessions, 1, &set, (frame_range){1600, 4000}, true);
    maintain(sessions);
    fault error;
    require(store_remove(sessions, id, &error));
    assert_source_has(read, &before, &(uint64_t){1});
    source_close(read);
    close_store(sessions);
    frames_free(&set);
    frames_free(&before);
}

TEST(a_deleted_session_stays_deleted_and_its_id_is_not_used_again) {
    const char *folder = new_folder();
    store *sessions = open_store(folder, (store_options){0});
    frames set = steady(10);
    int64_t id = deliver(sessions, 1, &set, ALL_FRAMES, false).id;
    fault error;
    require(store_remove(sessions, id, &error));
    store *restarted = open_store(copy_folder(folder), (store_options){0});
    assert_null(read_session(restarted, id));
    assert_int_equal(deliver(restarted, 1, &set, ALL_FRAMES, false).id, id + 1);
    assert_stored(restarted, id + 1, &set);
    close_store(restarted);
    close_store(sessions);
    frames_free(&set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_frame_is_stored_once_through_resends_merges_crashes_and_restarts),
        cmocka_unit_test(small_batches_are_merged_and_a_quiet_session_does_not_hold_the_journal),
        cmocka_unit_test(a_large_batch_skips_the_journal_unless_frames_wait_before_it),
        cmocka_unit_test(
            large_and_small_batches_in_one_commit_fail_together_and_outlive_a_crash_together),
        cmocka_unit_test(a_failed_commit_acknowledges_nothing_and_can_be_repeated),
        cmocka_unit_test(a_goodbye_counts_the_last_drops_once_and_closes_the_session),
        cmocka_unit_test(an_unknown_session_must_describe_itself),
        cmocka_unit_test(a_source_does_not_change_while_it_is_open),
        cmocka_unit_test(a_deleted_session_stays_deleted_and_its_id_is_not_used_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
