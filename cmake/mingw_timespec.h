/* C11's timespec_get, for a mingw-w64 on the old msvcrt.dll, such as Debian's. nng 1.8 and later
 * need it for the times in their log. */
#ifndef FRAMEWATCH_MINGW_TIMESPEC_H
#define FRAMEWATCH_MINGW_TIMESPEC_H

#include <time.h>

#if !defined(TIME_UTC)
#include <sys/timeb.h>

#define TIME_UTC 1

static inline int timespec_get(struct timespec *now, int base) {
    struct __timeb64 read;
    _ftime64(&read);
    now->tv_sec = (time_t)read.time;
    now->tv_nsec = read.millitm * 1000000L;
    return base;
}
#endif

#endif
