#include "bench.h"
#include "load.h"
#include "os_resources.h"

enum {
    STEP_SESSIONS = 5000,
    /* Connections from one address run out of ports soon after this. */
    MOST_SESSIONS = 25000,
    SPARE_DESCRIPTORS = 1000,
    SECONDS = 40,
    /* A game that waits this much longer than its interval has a daemon that is falling behind. Its
     * buffer would hold out for two minutes more, which a short run cannot wait for. */
    MOST_LATENESS_S = 3,
};

static bool holds(int64_t sessions) {
    const char *limit = formatted("%lld", (long long)sessions);
    test_daemon daemon = daemon_prepare(ARGS("--max-sessions", limit, "--max-connections", limit));
    daemon_start(&daemon);
    swarm_plan plan = {.sessions = sessions, .fps = 60, .seconds = SECONDS, .batch_frames = 1000};
    load_result result = load_try(&daemon, plan, NULL, NULL);
    bool keeps_up =
        result.is_whole && result.worst_backlog_s <= result.interval_s + MOST_LATENESS_S;
    printf("%8lld %8.0f %8.0f %10.2f %10.2f %12.0f  %s\n", (long long)sessions,
           result.cpu_ns / (SECONDS * 1e9) * 100, peak_resident_bytes(daemon.process) / (1 << 20),
           result.interval_s, result.worst_backlog_s, result.reply_p99_ms,
           keeps_up          ? "all stored as sent"
           : result.is_whole ? "all stored as sent, but it fell behind"
                             : result.error.message);
    daemon_stop(&daemon, SIGKILL);
    return keeps_up;
}

void bench_capacity(void) {
    int64_t most =
        (int64_t)fmin((double)os_raise_descriptor_limit() - SPARE_DESCRIPTORS, MOST_SESSIONS);
    int64_t held = 0;
    printf("%8s %8s %8s %10s %10s %12s\n", "sessions", "CPU, %", "MiB", "interval, s", "backlog, s",
           "reply P99, ms");
    while (held < most) {
        int64_t next = held + STEP_SESSIONS < most ? held + STEP_SESSIONS : most;
        if (!holds(next)) {
            break;
        }
        held = next;
    }
    printf("The most that it held is %lld%s.\n", (long long)held,
           held == most ? ", and this machine has descriptors or ports for no more" : "");
    target_at_most("5,000 sessions at 60 FPS: runs that lost frames or fell behind",
                   held < STEP_SESSIONS, 0);
}
