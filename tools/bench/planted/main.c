/* A game with planted stalls, for bench_culprits.c. Its arguments are the daemon's URL and a shape
 * of loop. It prints a line for each stall, with its frame and its function, and exits with the
 * number of its waits that were cut short.
 *
 * It is written as a game is: its functions are static, and the compiler inlines what it likes. */
#include "framewatch.h"

#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum {
    WARM_UP_FRAMES = 60,
    STALLS = 42,
    MAPPED_BYTES = 2 << 20,
    PAGE_BYTES = 4096,
};
#define MS INT64_C(1000000)
#define BUDGET_NS (1000 * MS / 60)

static volatile uint64_t sink;
static int cut_short;

static int64_t read_ns(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * 1000 * MS + now.tv_nsec;
}

/* These are macros, so that the time is the function's own. */
#define COMPUTE(ns, work)                                                                          \
    for (int64_t end_ns = read_ns(CLOCK_THREAD_CPUTIME_ID) + (ns);                                 \
         read_ns(CLOCK_THREAD_CPUTIME_ID) < end_ns;) {                                             \
        work;                                                                                      \
    }
#define COUNT(factor)                                                                              \
    for (int i = 0; i < 20000; i++) {                                                              \
        sink = sink * (factor) + 7;                                                                \
    }
#define SLEEP(ns) (cut_short += nanosleep(&(struct timespec){0, (ns)}, NULL) != 0)

static void plan_routes(int64_t ns) {
    COMPUTE(ns, COUNT(31))
}

static int by_value(const void *left, const void *right) {
    return *(const char *)left - *(const char *)right;
}

static void rank_scores(int64_t ns) {
    static char scores[1 << 20], few[8];
    COMPUTE(ns, memset(scores, (int)sink++, sizeof scores); sink += (uint64_t)scores[sink % 99];
            qsort(few, sizeof few, 1, by_value))
}

static void grow_arena(int64_t ns) {
    COMPUTE(ns, {
        volatile char *pages =
            mmap(NULL, MAPPED_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        for (size_t at = 0; pages != MAP_FAILED && at < MAPPED_BYTES; at += PAGE_BYTES) {
            pages[at] = 1;
        }
        munmap((void *)pages, MAPPED_BYTES);
    })
}

static void retry_later(int64_t ns) {
    SLEEP(ns);
}

static void await_server(int64_t ns) {
    cut_short += poll(NULL, 0, (int)(ns / MS)) != 0;
}

/* Another thread. Told a time, it holds the lock for that long, with a byte before and after. */
static pthread_mutex_t save_lock = PTHREAD_MUTEX_INITIALIZER;
static int to_saver[2], from_saver[2];

static void *run_saver(void *unused) {
    for (int64_t ns; read(to_saver[0], &ns, sizeof ns) == sizeof ns;) {
        pthread_mutex_lock(&save_lock);
        sink += (uint64_t)write(from_saver[1], "b", 1);
        nanosleep(&(struct timespec){0, ns}, NULL);
        pthread_mutex_unlock(&save_lock);
        sink += (uint64_t)write(from_saver[1], "a", 1);
    }
    return unused;
}

#define HEAR_SAVER() (cut_short += read(from_saver[0], &(char){0}, 1) != 1)
#define START_SAVER(ns) (cut_short += write(to_saver[1], &(ns), sizeof(ns)) < 0, HEAR_SAVER())

static void take_save_lock(int64_t ns) {
    START_SAVER(ns);
    pthread_mutex_lock(&save_lock);
    pthread_mutex_unlock(&save_lock);
    HEAR_SAVER();
}

static void read_asset(int64_t ns) {
    START_SAVER(ns);
    HEAR_SAVER();
}

static const struct {
    const char *function;
    int64_t least_ns;
} KINDS[] = {{"plan_routes", 15 * MS},    {"retry_later", 30 * MS}, {"rank_scores", 15 * MS},
             {"take_save_lock", 30 * MS}, {"grow_arena", 30 * MS},  {"await_server", 30 * MS},
             {"read_asset", 30 * MS}};
enum {
    KIND_COUNT = sizeof KINDS / sizeof *KINDS
};

/* Half of the stalls are as short as a stall may be. Those that compute then end within the budget.
 */
static void think(int stall) {
    int64_t ns = KINDS[stall % KIND_COUNT].least_ns * (stall % 2 ? 1 : 1 + stall % 3);
    switch (stall % KIND_COUNT) {
    case 0:
        plan_routes(ns);
        break;
    case 1:
        retry_later(ns);
        break;
    case 2:
        rank_scores(ns);
        break;
    case 3:
        take_save_lock(ns);
        break;
    case 4:
        grow_arena(ns);
        break;
    case 5:
        await_server(ns);
        break;
    default:
        read_asset(ns);
    }
}

/* Over a run, it takes twice as long as all the stalls together. */
static void animate(void) {
    COMPUTE(7 * MS, COUNT(33))
}

static void end_frame(const char *shape, int64_t *due_ns) {
    int64_t late_ns = read_ns(CLOCK_MONOTONIC) - (*due_ns += BUDGET_NS);
    if (late_ns > 0) {
        *due_ns += strstr(shape, "vsync") ? (late_ns / BUDGET_NS + 1) * BUDGET_NS : late_ns;
    }
    struct timespec due = {*due_ns / (1000 * MS), *due_ns % (1000 * MS)};
    cut_short += clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL) != 0;
}

int main(int count, char **arguments) {
    pthread_t saver;
    if (count != 3 || pipe(to_saver) != 0 || pipe(from_saver) != 0 ||
        pthread_create(&saver, NULL, run_saver, NULL) != 0) {
        return 255;
    }
    const char *shape = arguments[2];
    fw_client *fw = fw_open(
        &(fw_options){.app = "planted", .url = arguments[1], .target_fps = 60, .stacks = 1});
    fw_id update = strstr(shape, "no phases") ? 0 : fw_phase(fw, "update");
    fw_id idle = strstr(shape, "idle phase") ? fw_phase(fw, "sleep") : 0;
    int64_t due_ns = read_ns(CLOCK_MONOTONIC);
    fw_frame(fw);
    for (int frame = 0, stall = 0, stall_frame = WARM_UP_FRAMES; frame <= stall_frame; frame++) {
        fw_begin(fw, update);
        if (frame == stall_frame && stall < STALLS) {
            printf("%d %s\n", frame, KINDS[stall % KIND_COUNT].function);
            think(stall++);
            stall_frame += 9 + stall % 5;
        }
        animate();
        fw_end(fw, update);
        if (!strstr(shape, "free")) {
            fw_begin(fw, idle);
            end_frame(shape, &due_ns);
            fw_end(fw, idle);
        }
        fw_frame(fw);
    }
    fw_close(fw);
    return cut_short < 255 ? cut_short : 254;
}
