/* Which alerts the store forgets. */
#include "store_driver.h"

#include "alloc.h"

/* Saves alerts `first` to `last`, as resolved at this time, or as firing for 0. */
static void save(store *sessions, int64_t first, int64_t last, int64_t resolved_us,
                 int64_t now_us) {
    size_t count = (size_t)(last - first + 1);
    alert *all = alloc_zeroed(count, sizeof *all);
    for (size_t i = 0; i < count; i++) {
        all[i] =
            (alert){.id = first + (int64_t)i, .fired_unix_us = 1, .resolved_unix_us = resolved_us};
        alert_set(&all[i], ALERT_NAME, "hang");
        alert_set(&all[i], ALERT_MESSAGE, "it is hung");
    }
    fault error;
    require(store_save_alerts(sessions, all, count, now_us, &error));
    alert_free_all(all, count);
}

static void assert_kept(store *sessions, size_t count, int64_t first_id, int64_t second_id) {
    alert *all;
    size_t found;
    fault error;
    require(store_list_alerts(sessions, &all, &found, &(int64_t){0}, &error) && found == count);
    assert_int_equal(all[0].id, first_id);
    assert_int_equal(all[1].id, second_id);
    alert_free_all(all, found);
}

TEST(an_alert_goes_once_it_has_been_resolved_for_the_kept_age) {
    store *sessions = open_store(new_folder(), (store_options){.most_age_us = 30 * DAY_US});
    save(sessions, 1, 1, 0, DAY_US);
    save(sessions, 2, 2, DAY_US, DAY_US);
    save(sessions, 3, 3, 31 * DAY_US, 31 * DAY_US);
    assert_kept(sessions, 3, 1, 2);
    save(sessions, 4, 4, 0, 31 * DAY_US + 1);
    assert_kept(sessions, 3, 1, 3);
    close_store(sessions);
}

TEST(only_firing_alerts_outlast_ten_thousand_newer_ones) {
    store *sessions = open_store(new_folder(), (store_options){0});
    save(sessions, 1, 1, 0, DAY_US);
    save(sessions, 2, 10005, DAY_US, 999 * DAY_US);
    assert_kept(sessions, 10001, 1, 6);
    close_store(sessions);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_alert_goes_once_it_has_been_resolved_for_the_kept_age),
        cmocka_unit_test(only_firing_alerts_outlast_ten_thousand_newer_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
