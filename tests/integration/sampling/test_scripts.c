/* The stacks that a script's runtime gives. */
#include "heard_stacks.h"

#include <stdio.h>

enum {
    STALL_US = 40000,
};

static int64_t finish_slow_frame(game_rig *rig) {
    int64_t frame = (int64_t)fw_frame_number(rig->fw);
    spin_us(STALL_US);
    fw_frame(rig->fw);
    rig_flush(rig);
    return frame;
}

TEST(a_slow_frame_has_its_scripts_samples_beside_the_others) {
    game_rig rig = open_sampled((fw_options){0});
    assert_true(fw_stacks_on(rig.fw));
    fw_begin_named(rig.fw, "ai");
    spin_us(STALL_US);
    fw_script_stack(rig.fw, "sort\nplan\tC:\\game\\ai.lua:12\nupdate\tmain.lua:3\n", 8000000, 2);
    fw_script_stack(rig.fw, "sort\t[C]\r\nplan\tC:\\game\\ai.lua:12\r\n\r\nupdate\tmain.lua:3",
                    4000000, 1);
    fw_end_named(rig.fw, "ai");
    fw_script_stack(rig.fw, "\tx.lua:0\nodd\tx.lua:99999999999\n", 1000, 1);
    fw_script_stack(rig.fw, NULL, 1000, 1);
    fw_script_stack(rig.fw, "\n", 1000, 1);
    fw_script_stack(rig.fw, "weightless", 0, 1);
    fw_script_stack(rig.fw, "uncounted", 1000, 0);
    fw_script_stack(rig.fw, "endless", UINT64_MAX, UINT32_MAX);
    int64_t frame = finish_slow_frame(&rig);
    sample_total plan =
        heard(frame, SAMPLE_RUNNING, "(ai)update(main.lua:3)>plan(C:\\game\\ai.lua:12)>sort(:0)>");
    assert_int_equal(plan.count, 3);
    assert_int_equal(plan.weight_us, 12000);
    assert_int_equal(heard(frame, ANY_STATE, "()odd(:0)>[?](x.lua:0)>").count, 1);
    assert_int_equal(heard(frame, ANY_STATE, "endless").weight_us, 10000);
    assert_int_equal(heard(frame, ANY_STATE, ")>").count, 5);
    assert_true(heard(frame, ANY_STATE, "").count > 5);
    rig_close(&rig);
}

TEST(the_samples_of_most_quick_frames_are_dropped) {
    game_rig rig = open_sampled((fw_options){.target_fps = 1});
    for (int i = 0; i < 300; i++) {
        fw_script_stack(rig.fw, "tick\tmain.lua:1", 1000, 1);
        spin_us(1000);
        fw_frame(rig.fw);
    }
    rig_flush(&rig);
    assert_true(heard(ANY_FRAME, ANY_STATE, "tick(").count < 150);
    rig_close(&rig);
}

/* The fake daemon fails the test if a batch passes a limit of the protocol. */
TEST(deep_stacks_of_ever_new_long_names_lose_no_frame) {
    static char stack[100 * 512];
    game_rig rig = open_sampled((fw_options){0});
    for (int frame = 0, name = 0; frame < 16; frame++) {
        for (int sample = 0; sample < 30; sample++) {
            for (int depth = 0, length = 0; depth < 100; depth++, name++) {
                length += snprintf(stack + length, 512, "%200d\t%200d.lua:1\n", name, name);
            }
            fw_script_stack(rig.fw, stack, 1000, 1);
            if (sample % 10 == 9) {
                rig_flush(&rig);
            }
        }
        int64_t finished = finish_slow_frame(&rig);
        if (frame == 0) {
            assert_in_range(heard(finished, ANY_STATE, ")>").count, 1, 30);
        }
    }
    assert_int_equal(stats_of(rig.fw).acknowledged, fw_frame_number(rig.fw));
    assert_int_equal(log_count("script functions"), 1);
    rig_close(&rig);
}

TEST(with_stacks_off_a_sample_is_ignored) {
    game_rig rig = rig_play();
    hear_stacks(rig.daemon);
    assert_false(fw_stacks_on(rig.fw) || fw_stacks_on(NULL));
    fw_script_stack(rig.fw, "plan\tai.lua:12", 1000, 1);
    fw_script_stack(NULL, "plan\tai.lua:12", 1000, 1);
    assert_false(was_kept(finish_slow_frame(&rig)));
    rig_close(&rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slow_frame_has_its_scripts_samples_beside_the_others),
        cmocka_unit_test(the_samples_of_most_quick_frames_are_dropped),
        cmocka_unit_test(deep_stacks_of_ever_new_long_names_lose_no_frame),
        cmocka_unit_test(with_stacks_off_a_sample_is_ignored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
