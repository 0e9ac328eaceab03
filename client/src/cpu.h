/* What the frame path takes from the processor and the compiler. */
#ifndef FRAMEWATCH_CPU_H
#define FRAMEWATCH_CPU_H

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

#if defined(__GNUC__) && (defined(__x86_64__) || defined(__aarch64__))
#define CPU_HAS_COUNTER true
#else
#define CPU_HAS_COUNTER false
#endif

/* Not fenced: a few instructions either way do not show in a microsecond. */
ALWAYS_INLINE uint64_t cpu_counter(void) {
#if defined(__GNUC__) && defined(__x86_64__)
    return __builtin_ia32_rdtsc();
#elif defined(__GNUC__) && defined(__aarch64__)
    uint64_t count;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(count));
    return count;
#else
    return 0;
#endif
}

/* As fwi_thread_identity, without a call where a register holds one. */
ALWAYS_INLINE uintptr_t cpu_thread_identity(void) {
#if defined(__linux__) && defined(__x86_64__)
    uintptr_t block;
    __asm__("mov %%fs:0, %0" : "=r"(block));
    return block;
#elif defined(__linux__) && defined(__aarch64__)
    return (uintptr_t)__builtin_thread_pointer();
#else
    return fwi_thread_identity();
#endif
}

#endif
