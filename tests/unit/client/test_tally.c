#include "check.h"
#include "tally.h"

static kept_sample sample_of(uint64_t function, uint64_t place, uint64_t weight_ns) {
    return (kept_sample){
        .weight_ns = weight_ns, .count = 1, .depth = 2, .calls = {place, function}};
}

TEST(only_samples_that_are_equal_in_every_way_are_merged) {
    static kept_samples tally;
    uint64_t dice = 0;
    kept_sample samples[6];
    for (size_t i = 0; i < 6; i++) {
        samples[i] = sample_of(1, 2, 3000);
    }
    samples[2].state = SAMPLE_ON_LOCK;
    samples[3].phase = 1;
    samples[4].unsure_count = 1;
    samples[5].calls[1] = 9;
    for (size_t i = 0; i < 6; i++) {
        fwi_tally_add(&tally, &samples[i], &dice);
    }
    assert_int_equal(tally.count, 5);
    assert_true(tally.items[0].count == 2 && tally.items[0].weight_ns == 6000);
}

TEST(a_long_frame_loses_no_time_and_each_function_gets_its_share) {
    enum {
        FRAMES = 200,
        SAMPLES = 2000,
    };
    static kept_samples tally;
    uint64_t dice = 0, seed = 1;
    double true_ns = 0, tallied_ns = 0, all_ns = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        uint64_t left_ns = 0, left_count = SAMPLES;
        tally.count = 0;
        /* The function of interest comes last, when every place is taken. */
        for (int i = 0; i < SAMPLES; i++) {
            kept_sample sample = sample_of(i >= SAMPLES * 7 / 10, random_below(&seed, 500),
                                           3000 + random_below(&seed, 6000));
            fwi_tally_add(&tally, &sample, &dice);
            left_ns += sample.weight_ns;
            true_ns += (double)(sample.calls[1] * sample.weight_ns);
        }
        all_ns += (double)left_ns;
        assert_int_equal(tally.count, KEPT_FRAME_SAMPLES);
        for (size_t i = 0; i < tally.count; i++) {
            left_ns -= tally.items[i].weight_ns;
            left_count -= tally.items[i].count;
            tallied_ns += (double)(tally.items[i].calls[1] * tally.items[i].weight_ns);
        }
        assert_true(left_ns == 0 && left_count == 0);
    }
    assert_near(tallied_ns / all_ns, true_ns / all_ns, 0.02);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_samples_that_are_equal_in_every_way_are_merged),
        cmocka_unit_test(a_long_frame_loses_no_time_and_each_function_gets_its_share),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
