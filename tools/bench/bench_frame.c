#include "race.h"

#include <dlfcn.h>
#include <signal.h>

static const contender *shared_contender(void) {
    void *module = dlopen(SHARED_FRAME_MODULE, RTLD_NOW);
    const contender *found = module ? dlsym(module, "framewatch_contender") : NULL;
    if (!found) {
        fail_test("%s", dlerror());
    }
    return found;
}

void bench_frame(void) {
    test_daemon daemon = daemon_prepare(NULL);
    daemon_start(&daemon);
    runner runners[] = {
        {.name = "floor", .way = &floor_contender},
        {.name = "framewatch, static", .way = &framewatch_contender},
        {.name = "framewatch, shared", .way = shared_contender()},
    };
    const size_t count = sizeof runners / sizeof *runners;
    for (size_t i = 0; i < count; i++) {
        runners[i].state = runners[i].way->open(daemon.tcp_url);
        require(runners[i].way->settle(runners[i].state));
    }
    race_hot(runners, count);
    target_at_most("hot loop, static, times the floor", runners[1].ratio.median, 1.15);
    race_paced(runners, count);
    for (size_t i = 0; i < count; i++) {
        runners[i].way->close(runners[i].state);
    }
    daemon_stop(&daemon, SIGTERM);
}
