/* The sampler borrows a signal, and the game's own use of any always comes first. */
#include "heard_stacks.h"

#include <poll.h>
#include <pthread.h>
#include <signal.h>

static _Atomic int strays, raised;

static void count_signal(int signal, siginfo_t *info, void *context) {
    (void)signal, (void)context;
    strays += info->si_code == SI_TIMER;
    raised += info->si_code != SI_TIMER;
}

static void claim(int signal) {
    sigaction(signal, &(struct sigaction){.sa_sigaction = count_signal, .sa_flags = SA_SIGINFO},
              NULL);
}

static struct sigaction action_of(int signal) {
    struct sigaction action;
    sigaction(signal, NULL, &action);
    return action;
}

static sigset_t block_urgent_signal(void) {
    sigset_t urgent, before;
    sigemptyset(&urgent);
    sigaddset(&urgent, SIGURG);
    pthread_sigmask(SIG_BLOCK, &urgent, &before);
    return before;
}

static int release_signals(void **state) {
    (void)state;
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
    signal(SIGURG, SIG_DFL);
    for (int number = SIGRTMIN; number <= SIGRTMAX; number++) {
        signal(number, SIG_DFL);
    }
    strays = raised = 0;
    return 0;
}

static int64_t play_stall(game_rig *rig, stall_kind kind) {
    int64_t frame = play(rig->fw, load_game(GAME_WITHOUT_FP), (frame_plan){kind, 120000, 0});
    rig_flush(rig);
    fw_frame(rig->fw);
    return frame;
}

static void expect_work_sampled(game_rig *rig) {
    expect_heard(play_stall(rig, STALL_COMPUTE), SAMPLE_RUNNING, "stall_compute");
}

TEST(signals_that_the_game_handles_or_ignores_are_left_alone) {
    claim(SIGURG);
    signal(SIGRTMAX, SIG_IGN);
    game_rig rig = open_sampled((fw_options){0});
    expect_work_sampled(&rig);
    raise(SIGURG);
    assert_true(raised == 1 && strays == 0 && action_of(SIGRTMAX).sa_handler == SIG_IGN);
    assert_true(action_of(SIGRTMAX - 1).sa_handler != SIG_DFL);
    rig_close(&rig);
    assert_true(action_of(SIGRTMAX - 1).sa_handler == SIG_DFL);
}

TEST(a_signal_that_the_game_claims_later_is_its_own_from_then_on) {
    game_rig rig = open_sampled((fw_options){0});
    claim(SIGURG);
    play_stall(&rig, STALL_COMPUTE);
    strays = 0;
    expect_work_sampled(&rig);
    rig_close(&rig);
    raise(SIGURG);
    assert_true(raised == 1 && strays == 0);
}

TEST(a_game_that_resets_every_handler_lives_and_is_still_sampled) {
    game_rig rig = open_sampled((fw_options){0});
    release_signals(NULL);
    expect_work_sampled(&rig);
    rig_close(&rig);
}

TEST(a_signal_that_the_game_comes_to_block_is_given_up) {
    game_rig rig = open_sampled((fw_options){0});
    block_urgent_signal();
    play_stall(&rig, STALL_COMPUTE);
    expect_work_sampled(&rig);
    sigset_t pending;
    sigpending(&pending);
    assert_false(sigismember(&pending, SIGURG));
    rig_close(&rig);
}

static void *poll_with_signals_let_in(void *argument) {
    game_rig *rig = argument;
    sigset_t none = block_urgent_signal();
    for (int i = 0; i < 30; i++) {
        fw_frame(rig->fw);
        spin_us(3000);
        strays += ppoll(NULL, 0, &(struct timespec){.tv_nsec = 8000000}, &none) != 0;
    }
    return NULL;
}

TEST(a_loop_that_lets_signals_in_only_while_it_polls_is_never_interrupted) {
    game_rig rig = rig_open((fw_options){.stacks = true});
    pthread_t thread;
    pthread_create(&thread, NULL, poll_with_signals_let_in, &rig);
    pthread_join(thread, NULL);
    assert_int_equal(strays, 0);
    rig_close(&rig);
}

TEST(with_no_signal_free_it_says_so_and_still_sees_waits) {
    claim(SIGURG);
    for (int number = SIGRTMIN; number <= SIGRTMAX; number++) {
        claim(number);
    }
    game_rig rig = open_sampled((fw_options){0});
    expect_heard(play_stall(&rig, STALL_SLEEP), SAMPLE_ON_SLEEP, "stall_sleep");
    int64_t frame = play_stall(&rig, STALL_COMPUTE);
    assert_int_equal(heard(frame, SAMPLE_RUNNING, ">").count, 0);
    assert_near(heard(frame, SAMPLE_RUNNING, "").weight_us, 120000, 60000);
    assert_int_equal(strays, 0);
    assert_int_equal(log_count("warning: No stacks of running code"), 1);
    assert_contains(stats_of(rig.fw).last_error, "Leave one free.");
    assert_contains(fake_heard(rig.daemon)->meta, "tag:client_advice=No stacks of running code");
    rig_close(&rig);
}

int main(void) {
#define CASE(name) cmocka_unit_test_teardown(name, release_signals)
    const struct CMUnitTest tests[] = {
        CASE(signals_that_the_game_handles_or_ignores_are_left_alone),
        CASE(a_signal_that_the_game_claims_later_is_its_own_from_then_on),
        CASE(a_game_that_resets_every_handler_lives_and_is_still_sampled),
        CASE(a_signal_that_the_game_comes_to_block_is_given_up),
        CASE(a_loop_that_lets_signals_in_only_while_it_polls_is_never_interrupted),
        CASE(with_no_signal_free_it_says_so_and_still_sees_waits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
