/* Phases that are named at their place of use. */
#include "game_rig.h"

#include <pthread.h>

static void think(fw_client *fw, bool leaves_early) {
    FW_PHASE(fw, "ai");
    spin_us(100);
    for (int i = 0; i < 3; i++) {
        FW_PHASE(fw, "routes");
        if (leaves_early) {
            return;
        }
        spin_us(200);
        if (i == 1) {
            break;
        }
    }
}

static void expect_thinking(game_rig *rig) {
    think(rig->fw, false);
    rig_frame(rig, 1000000);
    think(rig->fw, true);
    rig_frame(rig, 1000000);
    rig_frame(rig, 1000000);
    rig_flush(rig);
    assert_true(fake_value(rig->daemon, "ai", 0) >= 90 && fake_value(rig->daemon, "ai", 1) >= 90);
    assert_true(fake_value(rig->daemon, "routes", 0) >= 360);
    assert_true(fake_value(rig->daemon, "ai", 2) == 0 && fake_value(rig->daemon, "routes", 2) == 0);
    assert_string_equal(stats_of(rig->fw).last_error, "");
}

TEST(one_place_serves_two_clients_and_one_that_is_opened_again) {
    game_rig one = rig_play(), other = rig_play();
    fw_phase(other.fw, "routes");
    expect_thinking(&one);
    expect_thinking(&other);
    rig_close(&one);
    one = rig_play();
    fw_phase(one.fw, "first");
    expect_thinking(&one);
    assert_true(fake_value(one.daemon, "first", 0) == 0);
    think(NULL, false);
    rig_close(&one);
    rig_close(&other);
}

enum {
    THREADS = 4,
    NAMES = WIRE_MAX_PHASES + 6,
};

typedef struct {
    fw_client *fw;
    int first;
    fw_id ids[NAMES];
    bool has_changed;
} asker;

/* Every name is at one address. */
static void *ask_for_names(void *argument) {
    asker *self = argument;
    char name[32];
    for (int i = 0; i < 50 * NAMES; i++) {
        int number = (self->first + i) % NAMES;
        snprintf(name, sizeof name, "phase %d", number);
        fw_id id = fw_phase(self->fw, name);
        self->has_changed |= i >= NAMES && id != self->ids[number];
        self->ids[number] = id;
    }
    return NULL;
}

TEST(threads_agree_on_each_name_even_past_the_limit) {
    game_rig rig = rig_play();
    asker askers[THREADS];
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        askers[i] = (asker){.fw = rig.fw, .first = 17 * i};
        assert_int_equal(pthread_create(&threads[i], NULL, ask_for_names, &askers[i]), 0);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        assert_false(askers[i].has_changed);
        assert_memory_equal(askers[i].ids, askers[0].ids, sizeof askers[0].ids);
    }
    int uses[WIRE_MAX_PHASES + 1] = {0};
    for (int i = 0; i < NAMES; i++) {
        uses[askers[0].ids[i]]++;
    }
    for (int id = 0; id <= WIRE_MAX_PHASES; id++) {
        assert_int_equal(uses[id], id == 0 ? NAMES - WIRE_MAX_PHASES : 1);
    }
    rig_close(&rig);
}

TEST(a_refused_name_leaves_its_time_to_the_phase_around_it) {
    game_rig rig = rig_play();
    for (int i = 0; i < WIRE_MAX_PHASES; i++) {
        fw_phase(rig.fw, formatted("%d", i));
    }
    fw_begin_named(rig.fw, "7");
    think(rig.fw, false);
    fw_begin_named(rig.fw, NULL);
    fw_end_named(rig.fw, NULL);
    fw_end_named(rig.fw, "7");
    rig_frame(&rig, 1000000);
    rig_flush(&rig);
    assert_true(fake_value(rig.daemon, "7", 0) >= 450);
    assert_int_equal(log_count("\"ai\""), 1);
    assert_int_equal(log_count("warning: "), 2);
    rig_close(&rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_place_serves_two_clients_and_one_that_is_opened_again),
        cmocka_unit_test(threads_agree_on_each_name_even_past_the_limit),
        cmocka_unit_test(a_refused_name_leaves_its_time_to_the_phase_around_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
