/* The device outside Linux, which comes to its names on Windows and Apple's systems. Neither has a
 * public call that gives a game the temperature or the present clock. */
#include "device_probe.h"

#include <math.h>
#include <string.h>

#if defined(_WIN32)
#include <windows.h>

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
#elif defined(__APPLE__)
#include <TargetConditionals.h>
#include <sys/sysctl.h>

static void read_name(const char *key, char name[DEVICE_TEXT_BYTES]) {
    size_t bytes = DEVICE_TEXT_BYTES - 1;
    if (sysctlbyname(key, name, &bytes, NULL, 0) != 0) {
        name[0] = '\0';
    }
}
#endif

void fwi_device_find(device_probe *probe, const char *root, device_names *names) {
    probe->root = root;
    memset(names, 0, sizeof *names);
#if defined(_WIN32)
    read_name(L"HARDWARE\\DESCRIPTION\\System\\BIOS", L"SystemProductName", names->model);
    read_name(L"HARDWARE\\DESCRIPTION\\System\\CentralProcessor\\0", L"ProcessorNameString",
              names->cpu);
#elif defined(__APPLE__)
    read_name(TARGET_OS_IPHONE ? "hw.machine" : "hw.model", names->model);
    read_name("machdep.cpu.brand_string", names->cpu);
#endif
}

void fwi_device_read(const device_probe *probe, uint32_t thread, double figures[DEVICE_FIGURES]) {
    (void)probe, (void)thread;
    figures[DEVICE_CELSIUS] = figures[DEVICE_MHZ] = NAN;
}
