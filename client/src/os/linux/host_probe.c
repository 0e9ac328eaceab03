/* The host's figures on Linux and Android, from /proc and /sys. */
#include "host_probe.h"

#include "os.h"
#include "proc_files.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

static double throttled_us(int file) {
    char text[PROC_FILE_BYTES];
    double version_2_us = fwi_proc_number(fwi_proc_read(file, text), "throttled_usec ", 1);
    return isnan(version_2_us) ? fwi_proc_number(text, "throttled_time ", NS_PER_US) : version_2_us;
}

/* The nearest group that counts throttling. A group may leave its CPU to its parent, and a
 * container may see its own group as the root. */
static int open_cgroup(const host_probe *probe, const char *mount, char *group) {
    group[strcspn(group, "\n")] = '\0';
    for (;;) {
        int file = fwi_proc_open(probe->root, mount, group, "/cpu.stat");
        if (!isnan(throttled_us(file))) {
            return file;
        }
        fwi_proc_close(file);
        char *last = strrchr(group, '/');
        if (!last) {
            return -1;
        }
        *last = '\0';
    }
}

/* Each line is "ID:CONTROLLERS:GROUP", and version 2 has no controllers. */
static int find_cgroup(const host_probe *probe) {
    char text[PROC_FILE_BYTES];
    int list = fwi_proc_open(probe->root, "/proc/self/cgroup", "", "");
    fwi_proc_read(list, text);
    fwi_proc_close(list);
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
    probe->memory_file = fwi_proc_open(probe->root, "/proc/self/statm", "", "");
}

void fwi_probe_follow(host_probe *probe, uint32_t thread) {
    fwi_proc_close(probe->thread_file);
    probe->thread_file = fwi_proc_open_task(probe->root, thread, "/schedstat");
}

void fwi_probe_read(const host_probe *probe, double figures[HOST_FIGURES]) {
    char text[PROC_FILE_BYTES];
    fwi_proc_read_schedule(probe->thread_file, &figures[HOST_THREAD_CPU], &figures[HOST_RUN_QUEUE]);
    figures[HOST_THROTTLED] = throttled_us(probe->cgroup_file);
    figures[HOST_RESIDENT] = fwi_proc_number(fwi_proc_read(probe->memory_file, text), " ", 1) *
                             (double)sysconf(_SC_PAGESIZE);
}

void fwi_probe_close(const host_probe *probe) {
    fwi_proc_close(probe->thread_file);
    fwi_proc_close(probe->cgroup_file);
    fwi_proc_close(probe->memory_file);
}
