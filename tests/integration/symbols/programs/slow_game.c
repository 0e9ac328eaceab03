/* A game whose every tenth frame computes for 40 ms in plan_routes. */
#include <framewatch.h>
#include <time.h>

static long cpu_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static __attribute__((noinline)) void plan_routes(void) {
    for (long until_ms = cpu_ms() + 40; cpu_ms() < until_ms;) {
        for (volatile int step = 0; step < 100000; step++) {
        }
    }
}

int main(void) {
    fw_client *fw = fw_open(&(fw_options){.app = "slow-game", .target_fps = 60, .stacks = 1});
    for (int frame = 0; frame < 120; frame++) {
        if (frame % 10 == 9) {
            plan_routes();
        }
        nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
        fw_frame(fw);
    }
    fw_close(fw);
    return 0;
}
