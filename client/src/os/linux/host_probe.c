/* The host's figures on Linux and Android, from /proc and /sys. */
#include "host_probe.h"

#include "os.h"

#include <fcntl.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    PATH_BYTES = 1024,
    FILE_BYTES = 4096,
    CLOCK_KIND_BITS = 3, /* the rest of the id of a thread's CPU clock is its number, inverted */
};

/* The C library knows the number, and shows it only in that id. */
uint32_t fwi_probe_this_thread(void) {
    clockid_t clock;
    return pthread_getcpuclockid(pthread_self(), &clock) == 0 ? ~(uint32_t)clock >> CLOCK_KIND_BITS
                                                              : 0;
}

static int open_file(const host_probe *probe, const char *start, const char *middle,
                     const char *end) {
    char path[PATH_BYTES];
    int length = snprintf(path, sizeof path, "%s%s%s%s", probe->root, start, middle, end);
    return length < PATH_BYTES ? open(path, O_RDONLY | O_CLOEXEC) : -1;
}

static void close_file(int file) {
    if (file >= 0) {
        close(file);
    }
}

/* Empty on failure. */
static char *read_file(int file, char text[FILE_BYTES]) {
    ssize_t length = file < 0 ? 0 : pread(file, text, FILE_BYTES - 1, 0);
    text[length > 0 ? length : 0] = '\0';
    return text;
}

/* The number that follows `key`, in whole units. */
static double number_after(const char *text, const char *key, uint64_t unit) {
    const char *at = strstr(text, key);
    if (!at || !*at) {
        return NAN;
    }
    uint64_t number = 0;
    for (at += strlen(key); *at >= '0' && *at <= '9'; at++) {
        number = number * 10 + (uint64_t)(*at - '0');
    }
    number /= unit;
    return (double)number;
}

static double throttled_us(int file) {
    char text[FILE_BYTES];
    double version_2_us = number_after(read_file(file, text), "throttled_usec ", 1);
    return isnan(version_2_us) ? number_after(text, "throttled_time ", NS_PER_US) : version_2_us;
}

/* The nearest group that counts throttling. A group may leave its CPU to its parent, and a
 * container may see its own group as the root. */
static int open_cgroup(const host_probe *probe, const char *mount, char *group) {
    group[strcspn(group, "\n")] = '\0';
    for (;;) {
        int file = open_file(probe, mount, group, "/cpu.stat");
        if (!isnan(throttled_us(file))) {
            return file;
        }
        close_file(file);
        char *last = strrchr(group, '/');
        if (!last) {
            return -1;
        }
        *last = '\0';
    }
}

/* Each line is "ID:CONTROLLERS:GROUP", and version 2 has no controllers. */
static int find_cgroup(const host_probe *probe) {
    char text[FILE_BYTES];
    int list = open_file(probe, "/proc/self/cgroup", "", "");
    read_file(list, text);
    close_file(list);
    char *version_1 = strstr(text, ":cpu:");
    version_1 = version_1 ? version_1 : strstr(text, ":cpu,");
    char *line = version_1 ? version_1 : strstr(text, "::");
    char *group = line ? strchr(line, '/') : NULL;
    return group ? open_cgroup(probe, version_1 ? "/sys/fs/cgroup/cpu" : "/sys/fs/cgroup", group)
                 : -1;
}

void fwi_probe_open(host_probe *probe, const char *root) {
    probe->root = root;
    probe->thread_file = -1;
    probe->cgroup_file = find_cgroup(probe);
    probe->memory_file = open_file(probe, "/proc/self/statm", "", "");
}

static int open_thread_file(const host_probe *probe, const char *name) {
    char number[sizeof "4294967295"];
    snprintf(number, sizeof number, "%u", (unsigned)probe->thread);
    return open_file(probe, "/proc/self/task/", number, name);
}

void fwi_probe_follow(host_probe *probe, uint32_t thread) {
    close_file(probe->thread_file);
    probe->thread = thread;
    probe->thread_file = open_thread_file(probe, "/schedstat");
}

static void read_schedule(const host_probe *probe, double *cpu_us, double *run_queue_us) {
    char text[FILE_BYTES];
    /* A kernel that does not keep these says that the thread has never run. */
    if (strcmp(read_file(probe->thread_file, text), "0 0 0\n") == 0) {
        text[0] = '\0';
    }
    *cpu_us = number_after(text, "", NS_PER_US);
    *run_queue_us = number_after(text, " ", NS_PER_US);
}

/* A field of a thread's `stat`, numbered as in proc(5), or "". The second is the thread's name, in
 * brackets, which may itself hold brackets and spaces. */
static const char *stat_field(const char *text, int field) {
    const char *at = strrchr(text, ')');
    for (int passed = 2; at && passed < field; passed++) {
        at = strchr(at + 1, ' ');
    }
    return at ? at + 1 : "";
}

thread_totals fwi_probe_read_thread(const host_probe *probe) {
    enum {
        STATE = 3,
        MINOR_FAULTS = 10,
        MAJOR_FAULTS = 12,
        KERNEL_TICKS = 15
    };
    char text[FILE_BYTES];
    int file = open_thread_file(probe, "/stat");
    read_file(file, text);
    close_file(file);
    long us_per_tick = 1000000 / sysconf(_SC_CLK_TCK);
    thread_totals totals = {.kernel_us = number_after(stat_field(text, KERNEL_TICKS), "", 1) *
                                         (double)us_per_tick,
                            .minor_faults = number_after(stat_field(text, MINOR_FAULTS), "", 1),
                            .major_faults = number_after(stat_field(text, MAJOR_FAULTS), "", 1),
                            .is_runnable = *stat_field(text, STATE) == 'R'};
    read_schedule(probe, &totals.cpu_us, &totals.run_queue_us);
    return totals;
}

void fwi_probe_read(const host_probe *probe, double figures[HOST_FIGURES]) {
    char text[FILE_BYTES];
    read_schedule(probe, &figures[HOST_THREAD_CPU], &figures[HOST_RUN_QUEUE]);
    figures[HOST_THROTTLED] = throttled_us(probe->cgroup_file);
    figures[HOST_RESIDENT] =
        number_after(read_file(probe->memory_file, text), " ", 1) * (double)sysconf(_SC_PAGESIZE);
}

void fwi_probe_close(const host_probe *probe) {
    close_file(probe->thread_file);
    close_file(probe->cgroup_file);
    close_file(probe->memory_file);
}
