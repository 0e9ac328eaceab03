/* stack_probe.h on Linux. A timer samples the thread while it runs: see cpu_timer.h.
 *
 * A signal would cut a wait short, so a blocked thread is sampled from outside. Each look reads the
 * thread's `syscall` file, which gives the call that it waits in, its stack pointer and its program
 * counter, and then copies the stack. The thread may wake meanwhile, so the copy counts only if its
 * CPU clock has not moved. If that clock has not moved since the last look either, the thread is
 * still in the same wait, and nothing needs to be read. */
#include "cpu_timer.h"
#include "machine.h"

#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A look that comes later than this knows nothing of most of the time since the last. */
#define HEAVIEST_LOOK_NS (3 * STACK_LOOK_NS)

struct stack_probe {
    stack_sink *sink;
    cpu_timer *timer;
    sampled_thread thread;
    uint64_t look_ns; /* of the last look */
    uint64_t cpu_ns;  /* the thread's clock then */
    bool was_blocked;
    const char *timer_trouble;
};

/* 0 once the thread has ended. */
static uint64_t read_cpu_ns(const sampled_thread *thread) {
    struct timespec time = {0};
    clock_gettime(thread->cpu_clock, &time);
    return (uint64_t)time.tv_sec * NS_PER_S + (uint64_t)time.tv_nsec;
}

static bool is_alive(const sampled_thread *thread) {
    sampled_thread found = fwi_sampled_thread_find(thread->number);
    close(found.call_file);
    return found.number != 0;
}

static sample_state state_in_call(long call, const uint64_t *arguments) {
    switch (call) {
    case SYS_futex:
    case SYS_flock:
    case SYS_fcntl:
    case SYS_semop:
    case SYS_semtimedop:
        return SAMPLE_ON_LOCK;
    case SYS_nanosleep:
    case SYS_clock_nanosleep:
        return SAMPLE_ON_SLEEP;
#ifdef SYS_poll
    case SYS_select:
        return arguments[0] ? SAMPLE_ON_POLL : SAMPLE_ON_SLEEP;
    case SYS_poll:
#endif
    case SYS_ppoll: /* with no descriptor, each of these is a way to sleep */
        return arguments[1] ? SAMPLE_ON_POLL : SAMPLE_ON_SLEEP;
    case SYS_pselect6:
        return arguments[0] ? SAMPLE_ON_POLL : SAMPLE_ON_SLEEP;
#ifdef SYS_epoll_wait
    case SYS_epoll_wait:
#endif
    case SYS_epoll_pwait:
        return SAMPLE_ON_POLL;
    case -1: /* in no call, so in a page fault */
    case SYS_read:
    case SYS_write:
    case SYS_readv:
    case SYS_writev:
    case SYS_pread64:
    case SYS_pwrite64:
    case SYS_openat:
    case SYS_close:
    case SYS_newfstatat:
    case SYS_getdents64:
    case SYS_fsync:
    case SYS_fdatasync:
    case SYS_msync:
        return SAMPLE_ON_FILE;
    default:
        return SAMPLE_ON_OTHER;
    }
}

/* The file says "running", or "CALL ARGUMENT... SP PC" with six arguments or none. False if it
 * cannot be read. */
static bool sample_if_blocked(stack_probe *probe, uint64_t weight_ns) {
    char text[256];
    ssize_t length = pread(probe->thread.call_file, text, sizeof text - 1, 0);
    text[length > 0 ? length : 0] = '\0';
    char *at = text;
    long call = strtol(text, &at, 10);
    uint64_t numbers[8];
    size_t count = 0;
    while (*at == ' ' && count < sizeof numbers / sizeof *numbers) {
        numbers[count++] = strtoull(at + 1, &at, 16);
    }
    stack_copy *copy = count >= 2 ? probe->sink->begin(probe->sink, probe->thread.number) : NULL;
    if (copy) {
        copy->state = state_in_call(call, numbers);
        copy->weight_ns = weight_ns;
        copy->count = 1;
        copy->registers[REGISTER_SP] = numbers[count - 2];
        copy->registers[REGISTER_PC] = numbers[count - 1];
        copy->known_registers = REGISTER_BIT(REGISTER_SP) | REGISTER_BIT(REGISTER_PC);
        fwi_copy_stack(copy, &probe->thread, numbers[count - 2]);
        probe->was_blocked = read_cpu_ns(&probe->thread) == probe->cpu_ns;
        probe->sink->end(probe->sink, copy, probe->was_blocked);
    }
    return length > 0;
}

/* Without this, the waits would seem to be all that the frame did. */
static void note_unsampled_work(stack_probe *probe, uint64_t cpu_ns) {
    stack_copy *copy = probe->sink->begin(probe->sink, probe->thread.number);
    if (copy) {
        copy->state = SAMPLE_RUNNING;
        copy->weight_ns = cpu_ns;
        copy->count = 1;
        copy->known_registers = 0;
        probe->sink->end(probe->sink, copy, true);
    }
}

static void follow(stack_probe *probe, uint32_t thread, uint64_t now_ns) {
    fwi_cpu_timer_stop(probe->timer);
    if (probe->thread.number) {
        close(probe->thread.call_file);
    }
    probe->thread = fwi_sampled_thread_find(thread);
    probe->look_ns = now_ns - STACK_LOOK_NS;
    probe->cpu_ns = 0;
    probe->timer_trouble = NULL;
}

const char *fwi_stack_probe_look(stack_probe *probe, uint32_t thread, uint64_t now_ns) {
    if (thread != probe->thread.number) {
        follow(probe, thread, now_ns);
    }
    uint64_t cpu_ns = probe->thread.number ? read_cpu_ns(&probe->thread) : 0;
    if (cpu_ns == 0) {
        follow(probe, 0, now_ns);
        return NULL;
    }
    uint64_t worked_ns = cpu_ns - probe->cpu_ns, weight_ns = now_ns - probe->look_ns;
    weight_ns = weight_ns < HEAVIEST_LOOK_NS ? weight_ns : HEAVIEST_LOOK_NS;
    probe->look_ns = now_ns;
    probe->cpu_ns = cpu_ns;

    bool sees_waits = true;
    if (worked_ns > 0 || !probe->was_blocked || !probe->sink->repeat(probe->sink, weight_ns)) {
        probe->was_blocked = false;
        sees_waits = sample_if_blocked(probe, weight_ns);
    }
    if (worked_ns > 0) {
        if (probe->timer_trouble) {
            note_unsampled_work(probe, worked_ns);
        }
        probe->timer_trouble = fwi_cpu_timer_keep(probe->timer, &probe->thread, cpu_ns);
    }
    /* A thread that ends just now has no trouble. */
    if ((!probe->timer_trouble && sees_waits) || !is_alive(&probe->thread)) {
        return NULL;
    }
    return probe->timer_trouble ? probe->timer_trouble
                                : "No stacks of waits: /proc/thread-self/syscall cannot be read, "
                                  "as after setuid, without /proc or in an Android release.";
}

stack_probe *fwi_stack_probe_open(stack_sink *sink, const char **trouble) {
    stack_probe *probe = fwi_sampled_threads_prepare() ? calloc(1, sizeof *probe) : NULL;
    cpu_timer *timer = probe ? fwi_cpu_timer_open(sink) : NULL;
    if (!timer) {
        *trouble = "No stacks: there is no memory, or 16 other clients are sampling.";
        free(probe);
        return NULL;
    }
    *probe = (stack_probe){.sink = sink, .timer = timer};
    return probe;
}

void fwi_stack_probe_close(stack_probe *probe) {
    follow(probe, 0, 0);
    fwi_cpu_timer_close(probe->timer);
    free(probe);
}
