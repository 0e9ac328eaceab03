/* The host's figures outside Linux, which come to the resident size on Windows and Apple's systems.
 * Neither tells how long a thread waited to run, and its CPU time alone proves nothing. */
#include "host_probe.h"

#include <math.h>

#if defined(_WIN32)
#define PSAPI_VERSION 2 /* in kernel32, so there is nothing more to link */
#include <windows.h>

#include <psapi.h>
#elif defined(__APPLE__)
#include <mach/mach.h>
#endif

static double resident_bytes(void) {
#if defined(_WIN32)
    PROCESS_MEMORY_COUNTERS memory;
    if (GetProcessMemoryInfo(GetCurrentProcess(), &memory, sizeof memory)) {
        return (double)memory.WorkingSetSize;
    }
#elif defined(__APPLE__)
    mach_task_basic_info_data_t task;
    mach_msg_type_number_t words = MACH_TASK_BASIC_INFO_COUNT;
    if (task_info(mach_task_self(), MACH_TASK_BASIC_INFO, (task_info_t)&task, &words) ==
        KERN_SUCCESS) {
        return (double)task.resident_size;
    }
#endif
    return NAN;
}

void fwi_probe_open(host_probe *probe, const char *root) {
    probe->root = root;
}

void fwi_probe_follow(host_probe *probe, uint32_t thread) {
    (void)probe, (void)thread;
}

void fwi_probe_read(const host_probe *probe, double figures[HOST_FIGURES]) {
    (void)probe;
    figures[HOST_THREAD_CPU] = figures[HOST_RUN_QUEUE] = figures[HOST_THROTTLED] = NAN;
    figures[HOST_RESIDENT] = resident_bytes();
}

void fwi_probe_close(const host_probe *probe) {
    (void)probe;
}
