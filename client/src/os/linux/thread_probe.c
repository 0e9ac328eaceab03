/* A thread's figures on Linux and Android. A reading makes only the calls pread and clock_gettime,
 * which any sandbox that lets the sender run must allow. */
#include "thread_probe.h"

#include "os.h"
#include "proc_files.h"

#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    /* The id of a thread's CPU clock is its number, inverted, and then its kind. */
    CLOCK_KIND_BITS = 3,
    USER_AND_KERNEL_CLOCK = 4, /* these two count the scheduler's ticks */
    USER_CLOCK = 5,
    EXACT_CLOCK = 6,
    US_PER_S = 1000000,
};

enum {
    SCHEDSTAT,
    STAT,
    IO,
    STATUS,
    FILE_COUNT,
};
static const char FILE_NAMES[FILE_COUNT][sizeof "/schedstat"] = {"/schedstat", "/stat", "/io",
                                                                 "/status"};

/* The C library knows the number, and shows it only in that id. */
uint32_t fwi_probe_this_thread(void) {
    clockid_t clock;
    return pthread_getcpuclockid(pthread_self(), &clock) == 0 ? ~(uint32_t)clock >> CLOCK_KIND_BITS
                                                              : 0;
}

/* Rises with each seccomp filter. Before Linux 5.9 only the first one shows. */
static uint32_t filters_in(const char *status) {
    double mode = fwi_proc_number(status, "\nSeccomp:\t", 1);
    double count = fwi_proc_number(status, "\nSeccomp_filters:\t", 1);
    return (mode > 0 ? (uint32_t)mode : 0) + (count > 0 ? (uint32_t)count : 0);
}

void fwi_thread_probe_follow(thread_probe *probe, const char *root, uint32_t thread) {
    if (probe->thread == 0 && thread != 0) {
        char text[PROC_FILE_BYTES];
        int own = fwi_proc_open(root, "/proc/thread-self/status", "", "");
        probe->own_filters = filters_in(fwi_proc_read(own, text));
        fwi_proc_close(own);
    }
    for (size_t i = 0; i < FILE_COUNT; i++) {
        fwi_proc_close(probe->thread ? probe->files[i] : -1);
        probe->files[i] = thread ? fwi_proc_open_task(root, thread, FILE_NAMES[i]) : -1;
    }
    probe->thread = thread;
}

static char *read_file(const thread_probe *probe, int which, char text[PROC_FILE_BYTES]) {
    return fwi_proc_read(probe->thread ? probe->files[which] : -1, text);
}

static double clock_us(const thread_probe *probe, uint32_t kind) {
    struct timespec now;
    if (clock_gettime((clockid_t)(~probe->thread << CLOCK_KIND_BITS | kind), &now) != 0) {
        return NAN;
    }
    uint64_t us = (uint64_t)now.tv_sec * US_PER_S + (uint64_t)now.tv_nsec / NS_PER_US;
    return (double)us;
}

thread_totals fwi_thread_probe_read(const thread_probe *probe) {
    enum {
        STATE = 3,
        MINOR_FAULTS = 10,
        MAJOR_FAULTS = 12,
        KERNEL_TICKS = 15
    };
    int games_errno = errno;
    char text[PROC_FILE_BYTES];
    thread_totals totals;
    double *figures = totals.figures;
    /* The wait comes first: if a later call costs the thread its CPU, that is the next frame's. */
    fwi_proc_read_schedule(probe->thread ? probe->files[SCHEDSTAT] : -1, &figures[TOTAL_CPU_US],
                           &figures[TOTAL_RUN_QUEUE_US]);

    read_file(probe, STAT, text);
    figures[TOTAL_KERNEL_US] = fwi_proc_number(fwi_proc_stat_field(text, KERNEL_TICKS), "", 1) *
                               US_PER_S / (double)sysconf(_SC_CLK_TCK);
    figures[TOTAL_MINOR_FAULTS] = fwi_proc_number(fwi_proc_stat_field(text, MINOR_FAULTS), "", 1);
    figures[TOTAL_MAJOR_FAULTS] = fwi_proc_number(fwi_proc_stat_field(text, MAJOR_FAULTS), "", 1);
    totals.is_runnable = *fwi_proc_stat_field(text, STATE) == 'R';

    figures[TOTAL_DISK_BYTES] = fwi_proc_number(read_file(probe, IO, text), "\nread_bytes: ", 1);

    read_file(probe, STATUS, text);
    figures[TOTAL_SLEEPS] = fwi_proc_number(text, "\nvoluntary_ctxt_switches:\t", 1);
    figures[TOTAL_PREEMPTIONS] = fwi_proc_number(text, "\nnonvoluntary_ctxt_switches:\t", 1);
    totals.is_sandboxed = !text[0] || filters_in(text) > probe->own_filters;

    /* The files' times are coarser than the clocks', and as old as the scheduler's last tick. */
    double exact_us = totals.is_sandboxed ? NAN : clock_us(probe, EXACT_CLOCK);
    if (exact_us >= 0) {
        figures[TOTAL_CPU_US] = exact_us;
        figures[TOTAL_KERNEL_US] = clock_us(probe, USER_AND_KERNEL_CLOCK);
        figures[TOTAL_KERNEL_US] -= clock_us(probe, USER_CLOCK);
    }
    errno = games_errno;
    return totals;
}
