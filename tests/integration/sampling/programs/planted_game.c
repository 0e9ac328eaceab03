#include "planted_game.h"

#include <poll.h>
#include <pthread.h>
#include <stdint.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

/* Each is exported and called, and does something after its last call, so that it is on the stack.
 */
#define FUNCTION(name, ...)                                                                        \
    int name(__VA_ARGS__);                                                                         \
    __attribute__((noinline, visibility("default"))) int name(__VA_ARGS__)

static volatile uint64_t sink;

static long cpu_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

/* Macros, since a function would be the culprit itself, even inlined. */
#define COMPUTE(us)                                                                                \
    for (long end_us = cpu_us() + (us); cpu_us() < end_us;) {                                      \
        for (int i = 0; i < 100000; i++) {                                                         \
            sink = sink * 31 + 7;                                                                  \
        }                                                                                          \
    }
#define PAUSE_FOR(us) nanosleep(&(struct timespec){(us) / 1000000, (us) % 1000000 * 1000}, NULL)

FUNCTION(stall_compute, long us) {
    COMPUTE(us)
    return 0;
}

FUNCTION(stall_faults, long us) {
    enum {
        BYTES = 1024 * 1024
    };
    for (long end_us = cpu_us() + us; cpu_us() < end_us;) {
        volatile char *pages =
            mmap(NULL, BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        for (size_t i = 0; pages != MAP_FAILED && i < BYTES; i += 4096) {
            pages[i] = 1;
        }
        munmap((void *)pages, BYTES);
    }
    return 0;
}

FUNCTION(stall_sleep, long us) {
    /* Its unwritten part holds the return addresses of earlier calls, which no guess may follow. */
    volatile char stale[600];
    stale[0] = 0;
    return (PAUSE_FOR(us) != 0) + stale[0];
}

FUNCTION(stall_poll, long us) {
    int ends[2];
    int failed = pipe(ends) != 0 || poll(&(struct pollfd){ends[0], POLLIN, 0}, 1, (int)(us / 1000));
    close(ends[0]);
    close(ends[1]);
    return failed;
}

/* Another thread, which keeps the frame thread waiting. */
typedef struct {
    long us;
    pthread_mutex_t lock;
    pthread_barrier_t has_lock;
    int ends[2];
} rival;

static void *hold_lock(void *argument) {
    rival *self = argument;
    pthread_mutex_lock(&self->lock);
    pthread_barrier_wait(&self->has_lock);
    PAUSE_FOR(self->us);
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

FUNCTION(stall_lock, long us) {
    rival other = {.us = us, .lock = PTHREAD_MUTEX_INITIALIZER};
    pthread_t thread;
    pthread_barrier_init(&other.has_lock, NULL, 2);
    pthread_create(&thread, NULL, hold_lock, &other);
    pthread_barrier_wait(&other.has_lock);
    pthread_mutex_lock(&other.lock);
    pthread_mutex_unlock(&other.lock);
    return pthread_join(thread, NULL);
}

static void *write_late(void *argument) {
    rival *self = argument;
    PAUSE_FOR(self->us);
    return write(self->ends[1], "", 1) == 1 ? NULL : self;
}

FUNCTION(stall_pipe, long us) {
    rival other = {.us = us};
    pthread_t thread;
    char byte;
    if (pipe(other.ends) != 0 || pthread_create(&thread, NULL, write_late, &other) != 0) {
        return 1;
    }
    int failed = read(other.ends[0], &byte, 1) != 1;
    pthread_join(thread, NULL);
    close(other.ends[0]);
    close(other.ends[1]);
    return failed;
}

/* NOLINTNEXTLINE(misc-no-recursion): it leaves return addresses below the stack pointer */
FUNCTION(litter_stack, int depth) {
    int deeper = depth > 0 ? litter_stack(depth - 1) : 0;
    sink++;
    return deeper;
}

FUNCTION(think, const frame_plan *plan) {
    static int (*const stalls[])(long) = {NULL,       stall_compute, stall_faults, stall_sleep,
                                          stall_poll, stall_lock,    stall_pipe};
    int failed = litter_stack(40) + (plan->stall ? stalls[plan->stall](plan->stall_us) : 0);
    sink++;
    return failed;
}

FUNCTION(update_world, const frame_plan *plan) {
    int failed = think(plan);
    sink++;
    return failed;
}

FUNCTION(steady_work, long us) {
    COMPUTE(us)
    return 0;
}

FUNCTION(play_frame, const frame_plan *plan) {
    int failed = update_world(plan);
    return failed + steady_work(plan->steady_us);
}
