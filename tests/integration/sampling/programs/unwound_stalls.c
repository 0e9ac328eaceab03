/* unwound_stalls LIBRARY: prints the calls that the system layer alone finds in each stall of the
 * planted game. It needs no transport, so it is quick to build for another processor.
 *
 * Under qemu-user, /proc gives the emulator's registers. So a wait is caught with a signal here,
 * and its copy keeps only the two registers that /proc would have given. */
#include "machine.h"
#include "planted_game.h"
#include "sampled_thread.h"
#include "unwinder.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    STALL_US = 400000,
    MOST_CALLS = 32,
};

static stack_copy running, waiting, ignored;
static _Atomic int copies_wanted;
static pthread_t frame_thread;

static stack_copy *begin_copy(stack_sink *sink, uint32_t thread) {
    (void)sink, (void)thread;
    return !pthread_equal(pthread_self(), frame_thread) ? NULL
           : --copies_wanted == 0                       ? &running
                                                        : &ignored;
}

static void end_copy(stack_sink *sink, stack_copy *copy, bool whole) {
    (void)sink, (void)copy, (void)whole;
}

static void copy_wait(int signal, siginfo_t *info, void *context) {
    (void)signal, (void)info;
    waiting.registers[REGISTER_SP] = machine_register(context, REGISTER_SP);
    waiting.registers[REGISTER_PC] = machine_register(context, REGISTER_PC);
    waiting.known_registers = REGISTER_BIT(REGISTER_SP) | REGISTER_BIT(REGISTER_PC);
    fwi_copy_stack(&waiting, fwi_sampled_thread_self(), waiting.registers[REGISTER_SP]);
}

static void *interrupt(void *unused) {
    usleep(STALL_US / 2);
    pthread_kill(frame_thread, SIGUSR1);
    return unused;
}

static void print_calls(stack_unwinder *unwinder, const stack_copy *copy, uintptr_t bias) {
    unwound_call calls[MOST_CALLS];
    size_t sure_count;
    uint32_t era = fwi_unwinder_refresh(unwinder);
    size_t count = fwi_unwind(unwinder, copy, era, calls, MOST_CALLS, &sure_count);
    while (count-- > 0) {
        Dl_info found = {.dli_sname = calls[count].module ? "system" : "?"};
        if (calls[count].module && strstr(calls[count].module->name.path, "planted")) {
            /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
            dladdr((void *)(bias + calls[count].offset), &found);
        }
        printf("%s%s>", count < sure_count ? "" : "~", found.dli_sname);
    }
    printf("\n");
}

int main(int count, char **arguments) {
    const char *trouble = "the game cannot be loaded";
    stack_sink sink = {begin_copy, end_copy, NULL};
    void *library = dlopen(arguments[count - 1], RTLD_NOW);
    stack_unwinder *unwinder = library ? fwi_unwinder_open(&trouble) : NULL;
    stack_probe *probe = unwinder ? fwi_stack_probe_open(&sink, &trouble) : NULL;
    frame_thread = pthread_self();
    struct link_map *map = NULL;
    if (!probe || dlinfo(library, RTLD_DI_LINKMAP, &map) != 0 ||
        (trouble = fwi_stack_probe_look(probe, fwi_stack_probe_admit_thread(), 0))) {
        printf("%s\n", trouble);
        return 1;
    }
    void *found = dlsym(library, "play_frame");
    play_frame_call *game;
    memcpy(&game, &found, sizeof game);
    sigaction(SIGUSR1, &(struct sigaction){.sa_sigaction = copy_wait, .sa_flags = SA_SIGINFO},
              NULL);
    for (stall_kind kind = STALL_COMPUTE; kind < STALL_KINDS; kind++) {
        pthread_t interrupter;
        copies_wanted = 10;
        pthread_create(&interrupter, NULL, interrupt, NULL);
        game(&(frame_plan){kind, STALL_US, 0});
        pthread_join(interrupter, NULL);
        print_calls(unwinder, kind < STALL_SLEEP ? &running : &waiting, map->l_addr);
    }
    fwi_stack_probe_close(probe);
    fwi_unwinder_close(unwinder);
    return 0;
}
