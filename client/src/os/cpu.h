/* What the client takes from the processor and the compiler. */
#ifndef FRAMEWATCH_CPU_H
#define FRAMEWATCH_CPU_H

#include "framewatch.h"
#include "os.h"

enum {
    CACHE_LINE_BYTES = 64,
};

#if defined(__GNUC__)
#define RARELY(condition) __builtin_expect(!!(condition), 0)
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define OUT_OF_LINE static __attribute__((noinline))
#elif defined(_MSC_VER)
#define RARELY(condition) (condition)
#define ALWAYS_INLINE static __forceinline
#define OUT_OF_LINE static __declspec(noinline)
#else
#define RARELY(condition) (condition)
#define ALWAYS_INLINE static inline
#define OUT_OF_LINE static
#endif

#if defined(__GNUC__) && !defined(_WIN32)
#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#else
#define PRINTF_LIKE(format_at)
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

/* Asks for two cache lines, to write to them soon. The compiler's own prefetch asks only to read on
 * plain x86-64, which leaves the line shared with the core that read it last. */
ALWAYS_INLINE void cpu_claim_lines(const void *address) {
#if defined(__GNUC__) && defined(__x86_64__)
    const char *line = address;
    __asm__ volatile("prefetchw %0; prefetchw %1" : : "m"(line[0]), "m"(line[CACHE_LINE_BYTES]));
#else
    (void)address;
#endif
}

#endif
