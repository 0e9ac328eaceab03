/* What must hold of any frames at all, however short, gappy or senseless. */
#include "scene.h"

#include "heap_floor.h"
#include "memory_use.h"

enum {
    ROUNDS = 1500
};

static void fill_at_random(uint64_t *seed, double *values, size_t count) {
    double scale = pow(10, (double)random_below(seed, 9));
    double change_share = random_fraction(seed);
    double fall_share = random_fraction(seed);
    double unknown_share = random_below(seed, 2) ? 0 : random_fraction(seed);
    double level = 0;
    for (size_t row = 0; row < count; row++) {
        if (random_fraction(seed) < change_share) {
            level = random_fraction(seed) < fall_share
                        ? level * random_fraction(seed) * (double)random_below(seed, 2)
                        : level + scale * random_fraction(seed);
        }
        values[row] = random_fraction(seed) < unknown_share ? UNKNOWN : floor(level);
    }
}

static frames random_frames(uint64_t *seed) {
    static const char *const NAMES[] = {"update", "render", "gc", "present", "gpu", "load", "misc"};
    frames set = {0};
    frames_add_rows(&set, random_below(seed, random_below(seed, 2) ? 8 : 800));
    fill_at_random(seed, set.frame_us, set.count);
    EACH_ROW(&set) {
        set.frame_us[row] = amount_at(set.frame_us, row);
        set.number[row] = (row > 0 ? set.number[row - 1] : 0) + (random_below(seed, 50) ? 1 : 9);
    }
    for (size_t left = random_below(seed, 12); set.count > 0 && left > 0; left--) {
        series_type type = random_below(seed, 4)
                               ? (series_type)random_below(seed, SERIES_TYPE_COUNT)
                               : SERIES_HEAP;
        const char *name = series_type_is_named(type) ? NAMES[random_below(seed, 7)] : "";
        fill_at_random(seed, scene_series(&set, type, name), set.count);
    }
    frames_prune(&set);
    return set;
}

TEST(collections_are_in_order_and_every_slow_frame_has_one_cause) {
    uint64_t seed = 5;
    for (int round = 0; round < ROUNDS; round++) {
        frames set = random_frames(&seed);
        causes study = scene_study(&set);
        for (size_t i = 0; i < study.collections.count; i++) {
            const collection *each = &study.collections.items[i];
            assert_true(each->first_row <= each->row && each->row < set.count);
            assert_true(i == 0 || each[-1].row < each->first_row);
            assert_ptr_equal(collections_at(&study.collections, each->row), each);
        }
        EACH_ROW(&set) {
            blame found = causes_blame(&study, row);
            assert_true(found.part && found.cause < CAUSE_COUNT && study.pause_us[row] >= 0);
        }
        findings all = findings_gather(&study);
        int64_t blamed = 0;
        for (size_t i = 0; i < all.count; i++) {
            blamed += all.items[i].frames;
        }
        for (size_t row = 0; all.count > 0 && row < study.load.first_play_row; row++) {
            blamed += workload_is_slow(&study.load, row);
        }
        assert_int_equal(blamed, all.cause == CAUSE_NONE ? 0 : study.load.pacing.slow_frames);
        assert_int_equal(all.count == 0, all.cause == CAUSE_NONE);
        findings_free(&all);
        assert_false(memory_use_measure(&study).pause_us < 0);
        assert_false(heap_floor_judge(&study).us_to_limit < 0);
        scene_end(&set, &study);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(collections_are_in_order_and_every_slow_frame_has_one_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
