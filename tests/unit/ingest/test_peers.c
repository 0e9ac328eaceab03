/* Each connection's place, conduct and deadline, with the time passed in. */
#include "check.h"
#include "peers.h"

static const int64_t SECOND = 1000000;

static bool is_due(peers *all, int64_t now_us) {
    size_t count = 0;
    free(peers_idle(all, now_us, &count));
    return count > 0;
}

static void assert_closed_at(peers *all, int64_t now_us) {
    assert_false(is_due(all, now_us - 1));
    assert_true(is_due(all, now_us));
}

TEST(a_request_that_overtakes_an_unanswered_one_is_not_served) {
    peers *all = peers_new(1);
    peers_add(all, 1, 0);
    assert_int_equal(peers_note_request(all, 1, 0), CONDUCT_FINE);
    assert_int_equal(peers_note_request(all, 1, 0), CONDUCT_OVERLAPS);
    peers_note_answer(all, 1, false, 0);
    peers_note_answer(all, 1, false, 0);
    assert_int_equal(peers_note_request(all, 1, 0), CONDUCT_FINE);
    for (int unanswered = 1; unanswered < 32; unanswered++) {
        assert_int_equal(peers_note_request(all, 1, 0), CONDUCT_OVERLAPS);
    }
    assert_int_equal(peers_note_request(all, 1, 0), CONDUCT_FLOODS);
    peers_note_answer(all, 1, false, 0);
    assert_int_equal(peers_note_request(all, 1, 0), CONDUCT_FLOODS);
    assert_closed_at(all, 2 * SECOND);
    peers_free(all);
}

TEST(a_place_is_taken_by_a_request_and_given_up_with_a_refusal) {
    peers *all = peers_new(1);
    peers_add(all, 1, 0);
    peers_add(all, 2, 0);
    assert_int_equal(peers_note_request(all, 2, 0), CONDUCT_FINE);
    assert_int_equal(peers_note_request(all, 1, 0), CONDUCT_OVER_LIMIT);
    peers_note_answer(all, 1, true, 0);
    peers_note_answer(all, 2, true, 0);
    assert_int_equal(peers_note_request(all, 1, 0), CONDUCT_FINE);
    peers_remove(all, 1);
    assert_int_equal(peers_count(all), 0);
    peers_free(all);
}

TEST(the_silence_allowed_depends_on_what_the_peer_last_did) {
    peers *all = peers_new(1);
    peers_add(all, 1, 0);
    assert_closed_at(all, 10 * SECOND);
    peers_note_request(all, 1, SECOND);
    peers_allow_silence(all, 1);
    peers_note_answer(all, 1, false, SECOND);
    assert_closed_at(all, 3601 * SECOND);
    peers_note_request(all, 1, 2 * SECOND);
    peers_note_answer(all, 1, false, 2 * SECOND);
    assert_closed_at(all, 62 * SECOND);
    peers_note_request(all, 1, 3 * SECOND);
    peers_note_answer(all, 1, true, 3 * SECOND);
    assert_closed_at(all, 13 * SECOND);
    peers_free(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_request_that_overtakes_an_unanswered_one_is_not_served),
        cmocka_unit_test(a_place_is_taken_by_a_request_and_given_up_with_a_refusal),
        cmocka_unit_test(the_silence_allowed_depends_on_what_the_peer_last_did),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
