/* What the frame path takes from the processor and the compiler. */
#ifndef FRAMEWATCH_CPU_H
#define FRAMEWATCH_CPU_H

#include "framewatch.h"
#include "platform.h"

enum {
    CACHE_LINE_BYTES = 64,
};

#if defined(__GNUC__)
#define RARELY(condition) __builtin_expect(!!(condition), 0)
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define OUT_OF_LINE static __attribute__((noinline))
#else
#define RARELY(condition) (condition)
#define ALWAYS_INLINE static inline
#define OUT_OF_LINE static
#endif

#define CPU_HAS_COUNTER FW_HAS_INLINE

ALWAYS_INLINE uint64_t cpu_counter(void) {
#if FW_HAS_INLINE
    return fw_inline_ticks();
#else
    return 0;
#endif
}

/* Differs between any two running threads, and is never 0. */
ALWAYS_INLINE uint64_t cpu_thread_identity(void) {
#if FW_HAS_INLINE
    return fw_inline_thread();
#else
    return fwi_thread_identity();
#endif
}

#endif
