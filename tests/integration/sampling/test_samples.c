/* What the samples of a real thread say. The stalls are long, so that a busy host changes nothing.
 */
#include "heard_stacks.h"

#include <pthread.h>

enum {
    STALL_US = 150000,
};

static void expect_heard(int64_t frame, int state, const char *text) {
    if (heard(frame, state, text).count < 3) {
        print_heard(frame);
        fail_test("frame %d lacks three samples in %s", (int)frame, text);
    }
}

static void expect_every_stall_named(const char *path) {
    play_frame_call *game = load_game(path);
    game_rig rig = open_sampled((fw_options){0});
    fw_id update = fw_phase(rig.fw, "update");
    int64_t frames[STALL_KINDS];
    fw_begin(rig.fw, update);
    for (stall_kind kind = STALL_COMPUTE; kind < STALL_KINDS; kind++) {
        frames[kind] = play(rig.fw, game, (frame_plan){kind, STALL_US, 0});
    }
    rig_flush(&rig);
    for (stall_kind kind = STALL_COMPUTE; kind < STALL_KINDS; kind++) {
        const char *calls = formatted(">play_frame>update_world>think>%s>", STALL_FUNCTIONS[kind]);
        expect_heard(frames[kind], (int)STALL_STATES[kind], calls);
        expect_heard(frames[kind], (int)STALL_STATES[kind],
                     "[update]integration_sampling_samples>");
    }
    assert_int_equal(heard(ANY_FRAME, ANY_STATE, "litter_stack>stall").count, 0);
    assert_int_equal(log_count("No stacks"), 0);
    rig_close(&rig);
}

static void every_kind_of_stall_is_traced_to_main_without_frame_pointers(void **state) {
    (void)state;
    expect_every_stall_named(GAME_WITHOUT_FP);
}

static void every_kind_of_stall_is_traced_to_main_with_frame_pointers(void **state) {
    (void)state;
    expect_every_stall_named(GAME_WITH_FP);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_stall_is_traced_to_main_without_frame_pointers),
        cmocka_unit_test(every_kind_of_stall_is_traced_to_main_with_frame_pointers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
