/* Plays live games with planted stalls, and counts how many get their true state. Each shape of
 * loop is played alone and beside three busy processes. The frames between the stalls are a healthy
 * game's, so any of those that is late must be starved. */
#include "bench.h"

#include "framewatch.h"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    BUSY_PROCESSES = 3,
    WARM_UP_FRAMES = 70,
    MOST_FRAMES = 2048,
    PAGE_BYTES = 4096,
    MAPPED_BYTES = 8 << 20,
};
#define MS 1e6
#define BUDGET_NS (1e9 / 60)
#define WORK_NS (4 * MS)

static const double STALLS_NS[] = {20 * MS, 45 * MS, 85 * MS, 300 * MS};

typedef struct {
    const char *name;
    bool sleeps;
    bool rounds_up; /* as vsync does */
    bool has_phases;
    bool has_idle_phase;
    bool ends_busy;
} loop_shape;

static const loop_shape SHAPES[] = {
    {"free-running", .has_phases = true},
    {"limiter, idle phase", .sleeps = true, .has_phases = true, .has_idle_phase = true},
    {"limiter, busy time", .sleeps = true, .ends_busy = true},
    {"limiter, unmarked", .sleeps = true, .has_phases = true},
    {"limiter, no phases", .sleeps = true},
    {"vsync", .sleeps = true, .rounds_up = true, .has_phases = true, .has_idle_phase = true},
};

/* ---- The stalls ---- */

static double cpu_ns(void) {
    return clock_ns(CLOCK_THREAD_CPUTIME_ID);
}

static double wall_ns(void) {
    return clock_ns(CLOCK_MONOTONIC);
}

static void count_to(double iterations) {
    for (volatile int64_t done = 0; done < (int64_t)iterations; done = done + 1) {
    }
}

static void compute(double ns) {
    for (double end_ns = cpu_ns() + ns; cpu_ns() < end_ns;) {
        count_to(20000);
    }
}

/* It gets only a part of the CPU on a busy host, and that part must still be over the budget. */
static void compute_by_the_clock(double ns) {
    double least_ns = cpu_ns() + STALLS_NS[0];
    for (double end_ns = wall_ns() + ns; wall_ns() < end_ns || cpu_ns() < least_ns;) {
        count_to(20000);
    }
}

static void doze(double ns) {
    sleep_until_ns(wall_ns() + ns);
}

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int pipe_ends[2];

static void *hold_lock_and_write(void *ns) {
    pthread_mutex_lock(&lock);
    require(write(pipe_ends[1], "h", 1) == 1);
    doze(*(double *)ns);
    pthread_mutex_unlock(&lock);
    require(write(pipe_ends[1], "r", 1) == 1);
    return NULL;
}

static void wait_for_thread(double ns, bool on_lock) {
    pthread_t thread;
    char byte;
    require(pthread_create(&thread, NULL, hold_lock_and_write, &ns) == 0);
    require(read(pipe_ends[0], &byte, 1) == 1);
    if (on_lock) {
        pthread_mutex_lock(&lock);
        pthread_mutex_unlock(&lock);
    }
    require(read(pipe_ends[0], &byte, 1) == 1);
    pthread_join(thread, NULL);
}

static void wait_for_lock(double ns) {
    wait_for_thread(ns, true);
}

static void wait_for_pipe(double ns) {
    wait_for_thread(ns, false);
}

static void touch_pages(double ns, int advice) {
    for (double end_ns = cpu_ns() + ns; cpu_ns() < end_ns;) {
        char *pages =
            mmap(NULL, MAPPED_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        require(pages != MAP_FAILED);
        madvise(pages, MAPPED_BYTES, advice);
        for (size_t at = 0; at < MAPPED_BYTES; at += PAGE_BYTES) {
            pages[at] = 1;
        }
        munmap(pages, MAPPED_BYTES);
    }
}

static void touch_small_pages(double ns) {
    touch_pages(ns, MADV_NOHUGEPAGE);
}

static void touch_huge_pages(double ns) {
    touch_pages(ns, MADV_HUGEPAGE);
}

static const struct {
    const char *name;
    const char *state;
    void (*stall)(double ns);
} KINDS[] = {
    {"computing", "running", compute},
    {"sleeping", "blocked", doze},
    {"page faults", "paging", touch_small_pages},
    {"a lock", "blocked", wait_for_lock},
    {"computing by the clock", "running", compute_by_the_clock},
    {"a pipe", "blocked", wait_for_pipe},
    {"huge page faults", "paging", touch_huge_pages},
};
enum {
    KIND_COUNT = sizeof KINDS / sizeof *KINDS,
    SIZE_COUNT = sizeof STALLS_NS / sizeof *STALLS_NS,
};

/* ---- The game ---- */

typedef struct {
    int kind; /* of its stall, or -1 */
    double cpu_ns;
} frame_truth;

/* Most stalls follow some healthy frames, and every fifth comes straight after another. */
static size_t play(const loop_shape *shape, const char *url, frame_truth *truth) {
    fw_client *fw = fw_open(&(fw_options){.app = "stalls", .url = url, .target_fps = 60});
    fw_id update = shape->has_phases ? fw_phase(fw, "update") : 0;
    fw_id idle = shape->has_idle_phase ? fw_phase(fw, "sleep") : 0;
    size_t frame = 0, stall_frame = WARM_UP_FRAMES, stalls = 0;
    double due_ns = wall_ns(), began_ns = cpu_ns();
    fw_frame(fw);
    for (; frame <= stall_frame; frame++) {
        truth[frame].kind = -1;
        fw_begin(fw, update);
        compute(WORK_NS);
        if (frame == stall_frame && stalls < (size_t)KIND_COUNT * SIZE_COUNT) {
            truth[frame].kind = (int)(stalls % KIND_COUNT);
            KINDS[stalls % KIND_COUNT].stall(STALLS_NS[stalls % SIZE_COUNT]);
            stalls++;
            stall_frame += stalls % 5 == 0 ? 1 : (shape->sleeps ? 11 : 40) + stalls % 8;
        }
        fw_end(fw, update);
        if (shape->ends_busy) {
            fw_busy_end(fw);
        }
        double late_ns = fmax(0, wall_ns() - (due_ns += BUDGET_NS));
        due_ns += shape->rounds_up ? ceil(late_ns / BUDGET_NS) * BUDGET_NS : late_ns;
        if (shape->sleeps) {
            fw_begin(fw, idle);
            sleep_until_ns(due_ns);
            fw_end(fw, idle);
        }
        truth[frame].cpu_ns = cpu_ns() - began_ns;
        began_ns += truth[frame].cpu_ns;
        fw_frame(fw);
    }
    fw_close(fw);
    return frame;
}

/* ---- The score ---- */

typedef struct {
    double stalls, wrong, excused, late, late_not_starved;
    double cpu_errors_ms[sizeof SHAPES / sizeof *SHAPES * KIND_COUNT * SIZE_COUNT];
    size_t cpu_error_count;
} score;

static bool has_word(const json_t *hitch, const char *key, const char *word) {
    const char *text = json_string_value(json_object_get(hitch, key));
    return text && strcmp(text, word) == 0;
}

/* From an export, so that the readings are seen to survive one. */
static void score_game(const loop_shape *shape, const test_daemon *daemon, score *total) {
    static frame_truth truth[MOST_FRAMES];
    size_t frames = play(shape, daemon->tcp_url, truth), index, right = 0;
    static int games;
    const char *file = scratch_path(formatted("game-%d.csv", games++));
    require(cli(daemon, ARGS("export", "last", "--output", file)).status == 0);
    json_t *report = cli_json(daemon, ARGS("hitches", file, "--over", "21", "--limit", "2000")),
           *hitch;
    json_array_foreach(array_at(report, "hitches"), index, hitch) {
        size_t frame = (size_t)number_at(hitch, "frame");
        require(frame < frames);
        int kind = truth[frame].kind;
        bool starved = has_word(hitch, "state", "starved") || has_word(hitch, "cause", "starved");
        if (kind < 0) {
            bool counts = frame >= WARM_UP_FRAMES && number_at(hitch, "ms") * MS > 1.5 * BUDGET_NS;
            total->late += counts;
            total->late_not_starved += counts && !starved;
            if (counts && !starved) {
                printf("  frame %zu, healthy: %s\n", frame, text_at(hitch, "evidence"));
            }
            continue;
        }
        total->excused += starved;
        if (has_word(hitch, "state", KINDS[kind].state)) {
            right++;
        } else {
            printf("  frame %zu, %s: %s\n", frame, KINDS[kind].name, text_at(hitch, "evidence"));
        }
        const json_t *cpu_ms = json_object_get(hitch, "cpu_ms");
        if (json_is_number(cpu_ms)) {
            total->cpu_errors_ms[total->cpu_error_count++] =
                fabs(json_number_value(cpu_ms) - truth[frame].cpu_ns / MS);
        }
    }
    json_decref(report);
    printf("%s: %zu of %d right\n", shape->name, right, KIND_COUNT * SIZE_COUNT);
    total->stalls += KIND_COUNT * SIZE_COUNT;
    total->wrong += KIND_COUNT * SIZE_COUNT - (double)right;
}

static void score_host(const char *host, const test_daemon *daemon, bool is_busy) {
    score total = {0};
    printf("-- %s\n", host);
    for (size_t i = 0; i < sizeof SHAPES / sizeof *SHAPES; i++) {
        score_game(&SHAPES[i], daemon, &total);
    }
    spread errors = spread_of(total.cpu_errors_ms, total.cpu_error_count);
    printf("error of cpu_ms: median %.2f, worst %.2f\n", errors.median, errors.max);
    printf("healthy frames that were late: %.0f, of which not starved: %.0f\n", total.late,
           total.late_not_starved);
    target_at_most(formatted("%s: stalls with a wrong state, %%", host),
                   100 * total.wrong / total.stalls, 5);
    target_at_most(formatted("%s: stalls that are called starved", host), total.excused, 0);
    if (is_busy) {
        target_at_most(formatted("%s: late healthy frames that are not starved, %%", host),
                       100 * total.late_not_starved / fmax(1, total.late), 5);
    }
}

void bench_state(void) {
    test_daemon daemon = daemon_prepare(NULL);
    daemon_start(&daemon);
    pid_t busy[BUSY_PROCESSES];
    require(pipe(pipe_ends) == 0);
    score_host("alone", &daemon, false);
    for (size_t i = 0; i < BUSY_PROCESSES; i++) {
        busy[i] = fork_worker();
        while (busy[i] == 0) {
            count_to(1e6);
        }
    }
    score_host("beside busy processes", &daemon, true);
    for (size_t i = 0; i < BUSY_PROCESSES; i++) {
        kill(busy[i], SIGKILL);
        process_wait(busy[i]);
    }
    daemon_stop(&daemon, SIGTERM);
}
