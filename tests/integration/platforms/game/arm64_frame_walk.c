/* Runs a walk by frame pointers, Apple's or Android's, on real arm64 code. It stops itself at
 * several kinds of place, and prints each stack from the inside out. */
#include "loaded_images.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <ucontext.h>

#define OWN_FRAME __attribute__((noinline))

#if defined(AS_APPLE)
#include "frame_chain.h"
#else
enum {
    CHAIN_FP = 29,
    CHAIN_LINK = 30,
    CHAIN_PC = 32,
};
#endif

enum {
    REGISTER_SP = 31,
    INSTRUCTION_BYTES = 4,
};

/* NOLINTNEXTLINE(*-reserved-identifier,cert-dcl*): the linker's names */
extern const uint8_t __executable_start[], etext[];

static stack_copy copy;
static const char *stack_top;

#if defined(AS_APPLE)
bool fwi_images_watch(void) {
    fwi_image_loaded(&(loaded_image){.start = __executable_start,
                                     .bytes = (uint64_t)(etext - __executable_start),
                                     .bias = (uintptr_t)__executable_start,
                                     .name.is_program = true});
    return true;
}
#endif

static void take_copy(int signal, siginfo_t *info, void *context) {
    (void)signal, (void)info;
    mcontext_t *saved = &((ucontext_t *)context)->uc_mcontext;
    copy.registers[CHAIN_PC] = saved->pc;
    copy.registers[CHAIN_FP] = saved->regs[29];
    copy.registers[CHAIN_LINK] = saved->regs[30];
    copy.registers[REGISTER_SP] = copy.address = saved->sp;
    copy.known_registers = UINT64_MAX;
    copy.word_count = ((uintptr_t)stack_top - saved->sp) / sizeof(uint64_t);
    memcpy(copy.words, (const void *)saved->sp, copy.word_count * sizeof(uint64_t));
    saved->pc += INSTRUCTION_BYTES;
}

OWN_FRAME void returns_at_once(void) {
    __asm__ volatile("");
}

/* Its caller is only in the link register. */
OWN_FRAME void leaf(void) {
    __asm__ volatile("udf 0");
}

/* The link register is the same as the return address in its frame. */
OWN_FRAME void before_a_call(void) {
    __asm__ volatile("udf 0");
    returns_at_once();
}

/* The link register is an old address of its own. */
OWN_FRAME void after_a_call(void) {
    returns_at_once();
    __asm__ volatile("udf 0");
}

OWN_FRAME void think(void (*place)(void)) {
    if (place) {
        place();
    } else {
        leaf();
    }
}

OWN_FRAME void update(void (*place)(void)) {
    think(place);
}

int main(void) {
    void (*const places[])(void) = {NULL, leaf, before_a_call, after_a_call};
    const char *trouble = "";
    stack_top = __builtin_frame_address(0);
    sigaction(SIGILL, &(struct sigaction){.sa_sigaction = take_copy, .sa_flags = SA_SIGINFO}, NULL);
    stack_unwinder *unwinder = fwi_unwinder_open(&trouble);
    for (size_t i = 0; unwinder && i < sizeof places / sizeof *places; i++) {
        uint32_t era = fwi_unwinder_refresh(unwinder);
        update(places[i]);
        fwi_unwinder_refresh(unwinder);
        unwound_call calls[8];
        size_t sure_count, count = fwi_unwind(unwinder, &copy, era, calls, 8, &sure_count);
        for (size_t depth = 0; depth < count; depth++) {
            Dl_info found = {0};
            dladdr(__executable_start + calls[depth].offset, &found);
            printf("%s%s<", depth < sure_count ? "" : "~",
                   calls[depth].module ? found.dli_sname : "?");
        }
        puts("");
    }
    fputs(trouble, stdout);
    return 0;
}
