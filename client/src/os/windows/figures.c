/* system_figures.h on Windows. */
#define PSAPI_VERSION 2 /* in kernel32, so there is nothing more to link */
#include "system_figures.h"

#include <windows.h>

#include <math.h>
#include <psapi.h>
#include <string.h>

double fwi_resident_bytes(void) {
    PROCESS_MEMORY_COUNTERS memory;
    if (GetProcessMemoryInfo(GetCurrentProcess(), &memory, sizeof memory)) {
        return (double)memory.WorkingSetSize;
    }
    return NAN;
}

uint32_t fwi_probe_this_thread(void) {
    return GetCurrentThreadId();
}

static double us_of(FILETIME time) {
    uint64_t us = ((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) / 10;
    return (double)us;
}

void fwi_read_thread_times(uint32_t thread, double figures[THREAD_TOTALS]) {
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

static void read_name(const wchar_t *key, const wchar_t *value, char name[DEVICE_TEXT_BYTES]) {
    wchar_t wide[DEVICE_TEXT_BYTES];
    DWORD bytes = sizeof wide;
    if (RegGetValueW(HKEY_LOCAL_MACHINE, key, value, RRF_RT_REG_SZ, NULL, wide, &bytes) !=
            ERROR_SUCCESS ||
        !WideCharToMultiByte(CP_UTF8, 0, wide, -1, name, DEVICE_TEXT_BYTES, NULL, NULL)) {
        name[0] = '\0';
    }
    for (size_t length = strlen(name); length > 0 && name[length - 1] == ' '; length--) {
        name[length - 1] = '\0';
    }
}

void fwi_read_device_names(device_names *names) {
    read_name(L"HARDWARE\\DESCRIPTION\\System\\BIOS", L"SystemProductName", names->model);
    read_name(L"HARDWARE\\DESCRIPTION\\System\\CentralProcessor\\0", L"ProcessorNameString",
              names->cpu);
}
