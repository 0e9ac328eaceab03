#include "bench.h"
#include "load.h"

enum {
    ROUNDS = 7,
};

static const swarm_plan PLAN = {
    .sessions = 1, .fps = 60, .seconds = 120, .frames = 2000000, .batch_frames = 1000};

static double cpu_ns_a_frame(test_daemon receiver) {
    load_result result = load_run(&receiver, PLAN, NULL, NULL);
    daemon_stop(&receiver, SIGTERM);
    return result.cpu_ns / result.frames;
}

void bench_bulk(void) {
    double bare_ns[ROUNDS], daemon_ns[ROUNDS];
    for (size_t round = 0; round < ROUNDS; round++) {
        bare_ns[round] = cpu_ns_a_frame(bare_receiver_start());
        test_daemon daemon = daemon_prepare(NULL);
        daemon_start(&daemon);
        daemon_ns[round] = cpu_ns_a_frame(daemon);
    }
    print_spread("bare receiver: CPU, ns a frame", spread_of(bare_ns, ROUNDS));
    print_spread("daemon: CPU, ns a frame", spread_of(daemon_ns, ROUNDS));
    target_at_most("1,000-frame batches: the daemon's CPU, times the bare receiver's",
                   print_spread("ratio", spread_of_ratios(daemon_ns, bare_ns, ROUNDS)), 4);
}
