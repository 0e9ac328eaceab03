/* Each session starts with a minute of frames behind it, so that the daemon also looks for leaks,
 * as it does in any game that has run that long. */
#include "bench.h"
#include "load.h"
#include "text.h"

enum {
    ROUNDS = 3,
    SESSIONS = 1000,
    FPS = 60,
    SETTLING_S = 8,
    /* Every session fills a block in this time, so it has one of each kind of work. */
    MEASURED_S = 18,
    ASKING_S = 18,
    QUESTION_GAP_MS = 7, /* out of step with the commits */
    QUESTION_KINDS = 2,
    QUESTIONS = ASKING_S * 1000 / QUESTION_GAP_MS / QUESTION_KINDS, /* of each kind */
};

static const char *const QUESTION_NAMES[QUESTION_KINDS] = {"status", "stats --window"};

static const swarm_plan DAEMON_PLAN = {.sessions = SESSIONS,
                                       .fps = FPS,
                                       .seconds = SETTLING_S + MEASURED_S + ASKING_S + 1,
                                       .batch_frames = 1000,
                                       .history = INT64_C(60) * FPS};
static const swarm_plan BARE_PLAN = {
    .sessions = SESSIONS, .fps = FPS, .seconds = SETTLING_S + MEASURED_S + 1, .batch_frames = 1000};

typedef struct {
    double cpu_percent;
    double written_mb; /* a second */
    double most_resident_bytes;
    double console_p99_ms[QUESTION_KINDS];
} usage;

/* A health check, and the figures of one session after another, in turn. */
static void ask_console(const test_daemon *daemon, double p99_ms[QUESTION_KINDS]) {
    static double took_ms[QUESTION_KINDS][QUESTIONS];
    double start_ns = clock_ns(CLOCK_MONOTONIC), due_ns = start_ns;
    size_t count = 0;
    for (; count < QUESTIONS && clock_ns(CLOCK_MONOTONIC) < start_ns + ASKING_S * 1e9; count++) {
        phrase id = phrase_of("%zu", 1 + count % SESSIONS);
        const char *const *questions[QUESTION_KINDS] = {
            ARGS("status", "--json"), ARGS("stats", id.text, "--window", "--json")};
        for (size_t kind = 0; kind < QUESTION_KINDS; kind++) {
            sleep_until_ns(due_ns += QUESTION_GAP_MS * 1e6);
            took_ms[kind][count] = console_ms(daemon, questions[kind]);
        }
    }
    for (size_t kind = 0; kind < QUESTION_KINDS; kind++) {
        p99_ms[kind] = spread_of(took_ms[kind], count).p99;
    }
}

static void observe(const test_daemon *receiver, void *context) {
    usage *used = context;
    pid_t process = receiver->process;
    double start_ns = clock_ns(CLOCK_MONOTONIC) + SETTLING_S * 1e9;
    sleep_until_ns(start_ns);
    double start_cpu_ns = process_cpu_ns(process), start_bytes = written_bytes(process);
    for (int second = 1; second <= MEASURED_S; second++) {
        used->most_resident_bytes = fmax(used->most_resident_bytes, resident_bytes(process));
        sleep_until_ns(start_ns + second * 1e9);
    }
    used->cpu_percent = (process_cpu_ns(process) - start_cpu_ns) / (MEASURED_S * 1e9) * 100;
    used->written_mb = (written_bytes(process) - start_bytes) / MEASURED_S / 1e6;
    if (receiver->console) {
        ask_console(receiver, used->console_p99_ms);
    }
}

static double bare_cpu_percent(void) {
    usage used = {0};
    test_daemon bare = bare_receiver_start();
    load_run(&bare, BARE_PLAN, observe, &used);
    daemon_stop(&bare, SIGTERM);
    return used.cpu_percent;
}

void bench_sessions(void) {
    double bare_cpu[ROUNDS], cpu[ROUNDS], kib[ROUNDS], written_mb[ROUNDS];
    double busy_ms[QUESTION_KINDS][ROUNDS], idle_ms[QUESTION_KINDS][ROUNDS];
    for (size_t round = 0; round < ROUNDS; round++) {
        bare_cpu[round] = bare_cpu_percent();
        usage used = {0};
        test_daemon daemon = daemon_prepare(NULL);
        daemon_start(&daemon);
        double empty_bytes = resident_bytes(daemon.process);
        load_run(&daemon, DAEMON_PLAN, observe, &used);
        double idle_p99_ms[QUESTION_KINDS];
        ask_console(&daemon, idle_p99_ms);
        daemon_stop(&daemon, SIGTERM);
        cpu[round] = used.cpu_percent;
        kib[round] = (used.most_resident_bytes - empty_bytes) / SESSIONS / 1024;
        written_mb[round] = used.written_mb;
        for (size_t kind = 0; kind < QUESTION_KINDS; kind++) {
            busy_ms[kind][round] = used.console_p99_ms[kind];
            idle_ms[kind][round] = idle_p99_ms[kind];
        }
    }
    printf("Every frame was stored as sent.\n");
    print_spread("bare receiver: CPU, % of a core", spread_of(bare_cpu, ROUNDS));
    print_spread("daemon: CPU, % of a core", spread_of(cpu, ROUNDS));
    double session_kib = print_spread("memory a session, KiB", spread_of(kib, ROUNDS));
    double rate_mb = print_spread("written, MB a second", spread_of(written_mb, ROUNDS));
    target_at_most("1,000 sessions: the daemon's CPU, times the bare receiver's",
                   spread_of_ratios(cpu, bare_cpu, ROUNDS).median, 2);
    target_at_most("1,000 sessions: memory a session, KiB", session_kib, 128);
    target_at_most("1,000 sessions: written, MB a second", rate_mb, 10);
    for (size_t kind = 0; kind < QUESTION_KINDS; kind++) {
        const char *name = QUESTION_NAMES[kind];
        print_spread(formatted("%s, idle: P99, ms", name), spread_of(idle_ms[kind], ROUNDS));
        print_spread(formatted("%s, under the load: P99, ms", name),
                     spread_of(busy_ms[kind], ROUNDS));
        target_at_most(formatted("1,000 sessions: P99 of %s, times its idle figure", name),
                       spread_of_ratios(busy_ms[kind], idle_ms[kind], ROUNDS).median, 5);
    }
}
