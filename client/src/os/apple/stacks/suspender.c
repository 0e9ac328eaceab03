/* suspender.h on macOS and iOS, with Mach's calls on a thread of the same task. Those need no
 * entitlement. They say that a thread waits, but not on what. */
#include "suspender.h"

#include "frame_chain.h"

#include <mach/mach.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

struct thread_suspender {
    thread_t thread; /* a right of our own, so that its name goes to no other port; or 0 */
    bool is_waiting;
    uint64_t registers[CHAIN_LINK + 1], known_registers, sp;
};

thread_suspender *fwi_suspender_open(const char **trouble) {
    (void)trouble;
    return calloc(1, sizeof(thread_suspender));
}

void fwi_suspender_close(thread_suspender *self) {
    fwi_suspender_follow(self, 0);
    free(self);
}

void fwi_suspender_hurry(void) {
    pthread_set_qos_class_self_np(QOS_CLASS_USER_INTERACTIVE, 0);
}

void fwi_suspender_sleep(thread_suspender *self, uint64_t ns) {
    (void)self;
    nanosleep(&(struct timespec){.tv_nsec = (long)ns}, NULL);
}

bool fwi_suspender_follow(thread_suspender *self, uint32_t thread) {
    if (self->thread) {
        mach_port_deallocate(mach_task_self(), self->thread);
    }
    /* If it has ended, its name may have gone to any port. */
    pthread_t found = thread ? pthread_from_mach_thread_np(thread) : NULL;
    bool is_held =
        found && !pthread_equal(found, pthread_self()) &&
        mach_port_mod_refs(mach_task_self(), thread, MACH_PORT_RIGHT_SEND, 1) == KERN_SUCCESS;
    self->thread = is_held ? thread : 0;
    return true;
}

static bool read_registers(thread_suspender *self) {
#if defined(__arm64__)
    arm_thread_state64_t state;
    mach_msg_type_number_t words = ARM_THREAD_STATE64_COUNT;
    if (thread_get_state(self->thread, ARM_THREAD_STATE64, (thread_state_t)&state, &words)) {
        return false;
    }
    self->registers[CHAIN_PC] = arm_thread_state64_get_pc(state);
    self->registers[CHAIN_FP] = arm_thread_state64_get_fp(state);
    self->registers[CHAIN_LINK] = arm_thread_state64_get_lr(state);
    self->known_registers = 1 << CHAIN_PC | 1 << CHAIN_FP | 1 << CHAIN_LINK;
    self->sp = arm_thread_state64_get_sp(state);
#else
    x86_thread_state64_t state;
    mach_msg_type_number_t words = x86_THREAD_STATE64_COUNT;
    if (thread_get_state(self->thread, x86_THREAD_STATE64, (thread_state_t)&state, &words)) {
        return false;
    }
    self->registers[CHAIN_PC] = state.__rip;
    self->registers[CHAIN_FP] = state.__rbp;
    self->known_registers = 1 << CHAIN_PC | 1 << CHAIN_FP;
    self->sp = state.__rsp;
#endif
    return true;
}

bool fwi_suspender_suspend(thread_suspender *self) {
    /* First, since a suspended thread always counts as waiting. */
    thread_basic_info_data_t info;
    mach_msg_type_number_t words = THREAD_BASIC_INFO_COUNT;
    if (!self->thread ||
        thread_info(self->thread, THREAD_BASIC_INFO, (thread_info_t)&info, &words) ||
        thread_suspend(self->thread)) {
        return false;
    }
    self->is_waiting = info.run_state != TH_STATE_RUNNING;
    if (!read_registers(self)) {
        fwi_suspender_resume(self);
        return false;
    }
    return true;
}

void fwi_suspender_resume(thread_suspender *self) {
    thread_resume(self->thread);
}

/* The kernel reads it, so the end of a stack or of a fiber's is an error and not a crash. A read
 * fails whole, so each is of one page. */
void fwi_suspender_copy(thread_suspender *self, stack_copy *copy) {
    copy->state = self->is_waiting ? SAMPLE_ON_OTHER : SAMPLE_RUNNING;
    copy->known_registers = self->known_registers;
    for (size_t i = 0; i <= CHAIN_LINK; i++) {
        copy->registers[i] = self->registers[i];
    }
    copy->address = self->sp - self->sp % sizeof(uint64_t);
    vm_size_t done = 0;
    while (done < sizeof copy->words) {
        vm_size_t bytes = vm_page_size - (copy->address + done) % vm_page_size;
        bytes = bytes < sizeof copy->words - done ? bytes : sizeof copy->words - done;
        if (vm_read_overwrite(mach_task_self(), copy->address + done, bytes,
                              (vm_address_t)copy->words + done, &bytes)) {
            break;
        }
        done += bytes;
    }
    copy->word_count = done / sizeof(uint64_t);
}
