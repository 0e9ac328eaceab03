/* A thread's figures outside Linux, which come to its CPU time on Windows and Apple's systems.
 * Their public calls count waits, switches and faults only for a whole process. */
#include "thread_probe.h"

#include <math.h>
#include <stddef.h>

#if defined(_WIN32)
#include <windows.h>

uint32_t fwi_probe_this_thread(void) {
    return GetCurrentThreadId();
}

static double us_of(FILETIME time) {
    uint64_t us = ((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) / 10;
    return (double)us;
}

static void read_times(uint32_t thread, double *figures) {
    DWORD games_error = GetLastError();
    FILETIME began, ended, kernel, user;
    HANDLE handle = OpenThread(THREAD_QUERY_LIMITED_INFORMATION, FALSE, thread);
    if (handle) {
        if (GetThreadTimes(handle, &began, &ended, &kernel, &user)) {
            figures[TOTAL_KERNEL_US] = us_of(kernel);
            figures[TOTAL_CPU_US] = us_of(kernel) + us_of(user);
        }
        CloseHandle(handle);
    }
    SetLastError(games_error);
}
#elif defined(__APPLE__)
#include <mach/mach.h>
#include <pthread.h>

uint32_t fwi_probe_this_thread(void) {
    return pthread_mach_thread_np(pthread_self());
}

static double us_of(time_value_t time) {
    return time.seconds * 1e6 + time.microseconds;
}

static void read_times(uint32_t thread, double *figures) {
    thread_basic_info_data_t info;
    mach_msg_type_number_t words = THREAD_BASIC_INFO_COUNT;
    if (thread_info(thread, THREAD_BASIC_INFO, (thread_info_t)&info, &words) == KERN_SUCCESS) {
        figures[TOTAL_KERNEL_US] = us_of(info.system_time);
        figures[TOTAL_CPU_US] = us_of(info.system_time) + us_of(info.user_time);
    }
}
#else
uint32_t fwi_probe_this_thread(void) {
    return 0;
}

static void read_times(uint32_t thread, double *figures) {
    (void)thread, (void)figures;
}
#endif

void fwi_thread_probe_follow(thread_probe *probe, const char *root, uint32_t thread) {
    (void)root;
    probe->thread = thread;
}

thread_totals fwi_thread_probe_read(const thread_probe *probe) {
    thread_totals totals = {0};
    for (size_t i = 0; i < THREAD_TOTALS; i++) {
        totals.figures[i] = NAN;
    }
    read_times(probe->thread, totals.figures);
    return totals;
}
