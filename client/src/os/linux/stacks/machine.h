/* What sampling needs to know of x86-64 and aarch64. Registers have their DWARF numbers. */
#ifndef FRAMEWATCH_MACHINE_H
#define FRAMEWATCH_MACHINE_H

#include "stack_probe.h"

#include <signal.h>
#include <ucontext.h>

#if defined(__x86_64__)
#define MACHINE_NAME "x86_64"
#define MACHINE_ADDRESS_MASK UINT64_MAX
enum {
    MACHINE_HAS_LINK_REGISTER = false,
    REGISTER_FP = 6,
    REGISTER_SP = 7,
    REGISTER_PC = 16,
    REGISTER_RETURN = REGISTER_PC, /* where the tables leave the return address */
    RED_ZONE_BYTES = 128, /* below the stack pointer, where a function may still keep registers */
    CALM_TIMERS_LINUX = 509, /* 5.9: see cpu_timer.h */
};

static inline uint64_t machine_register(const ucontext_t *context, unsigned number) {
    static const uint8_t places[] = {REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI,
                                     REG_RBP, REG_RSP, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                     REG_R12, REG_R13, REG_R14, REG_R15, REG_RIP};
    return (uint64_t)context->uc_mcontext.gregs[places[number]];
}
#else
#define MACHINE_NAME "aarch64"
/* A return address may be signed in the bits above these. */
#define MACHINE_ADDRESS_MASK ((UINT64_C(1) << 48) - 1)
enum {
    MACHINE_HAS_LINK_REGISTER = true,
    REGISTER_FP = 29,
    REGISTER_RETURN = 30,
    REGISTER_SP = 31,
    REGISTER_PC = 32,
    RED_ZONE_BYTES = 0,
    CALM_TIMERS_LINUX = 516,
};

static inline uint64_t machine_register(const ucontext_t *context, unsigned number) {
    const mcontext_t *saved = &context->uc_mcontext;
    return number == REGISTER_PC   ? saved->pc
           : number == REGISTER_SP ? saved->sp
                                   : saved->regs[number];
}
#endif

#define REGISTER_BIT(number) (UINT64_C(1) << (number))

/* Whether the eight bytes of `code` just before `address` end with a call. `target` is where that
 * goes, or 0 if it goes through a pointer. */
bool fwi_machine_ends_with_call(uint64_t code, uint64_t address, uint64_t *target);
/* How far below its frame pointer a function keeps the stack pointer, apart from the registers that
 * it saves, judged by its first `count` bytes. False if they do not show it. */
bool fwi_machine_frame_bytes(const uint8_t *code, size_t count, uint64_t *bytes);

#endif
