/* The calls of ntdll.dll, which is in every process. They are found by name, so that a game has no
 * other library to link. */
#ifndef FRAMEWATCH_NTDLL_H
#define FRAMEWATCH_NTDLL_H

#if !defined(_WIN32_WINNT) || _WIN32_WINNT < 0x0602
#undef _WIN32_WINNT
#define _WIN32_WINNT 0x0602
#endif

#include <windows.h>

typedef void any_function(void);

/* Null if this Windows lacks it. */
static inline any_function *ntdll_function(const char *name) {
    return (any_function *)GetProcAddress(GetModuleHandleW(L"ntdll.dll"), name);
}

#endif
