#include "race.h"
#include "rivals.h"

enum {
    FLOOR,
    STATIC,
    SHARED,
    EMPTY,
    TRACY,
};

void bench_frame(void) {
    const contender *tracy = tracy_prepare() ? tracy_contender() : NULL;
    test_daemon daemon = daemon_prepare(NULL);
    daemon_start(&daemon);
    runner runners[] = {
        [FLOOR] = {.name = "floor", .way = &floor_contender},
        [STATIC] = {.name = "framewatch, static", .way = &framewatch_contender},
        [SHARED] = {.name = "framewatch, shared", .way = shared_contender()},
        [EMPTY] = {.name = "the measuring alone", .way = &empty_contender},
        [TRACY] = {.name = "Tracy", .way = tracy, .ns = {.mean = NAN, .median = NAN}},
    };
    const size_t count = tracy ? TRACY + 1 : TRACY;
    for (size_t i = 0; i < count; i++) {
        runners[i].state = runners[i].way->open(daemon.tcp_url);
        require(runners[i].way->settle(runners[i].state));
    }
    race_hot(runners, count);
    target_at_most("hot loop, static: times the floor", runners[STATIC].ratio.median, 1.15);
    target_at_most("hot loop, shared: times the floor", runners[SHARED].ratio.median, 1.15);
    target_at_most(
        "hot loop, the slower of the two: times Tracy",
        fmax(runners[STATIC].ns.median, runners[SHARED].ns.median) / runners[TRACY].ns.median, 0.5);
    race_paced(runners, count);
    target_at_most("at 60 FPS, static: mean, times Tracy's",
                   runners[STATIC].ns.mean / runners[TRACY].ns.mean, 1.0 / 4);
    target_at_most("at 60 FPS, shared: mean, times Tracy's",
                   runners[SHARED].ns.mean / runners[TRACY].ns.mean, 1.0 / 3);
    for (size_t i = 0; i < count; i++) {
        runners[i].way->close(runners[i].state);
    }
    daemon_stop(&daemon, SIGTERM);
}
