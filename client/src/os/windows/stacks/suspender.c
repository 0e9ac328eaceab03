/* suspender.h on Windows for x86-64. A copy's registers are Rax to R15 and then Rip, in the order
 * that CONTEXT and the unwind tables have them.
 *
 * Windows has no cheap way to ask whether a thread waits. But a thread in the kernel shows the
 * place in ntdll.dll where it went in, and some of those places are waits. */
#include "ntdll.h"

#include "suspender.h"

#include <stdlib.h>
#include <string.h>

enum {
    REGISTER_COUNT = 17,
    STUB_BYTES = 32, /* the longest way into the kernel */
    /* CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, from Windows 10 1803. It leaves other timers alone. */
    FINE_TIMER = 2,
    NS_PER_TIMER_UNIT = 100,
    THREAD_BASIC_INFORMATION_CLASS = 0,
};

/* A handle may be a mutex, an event, a timer or a socket, and nothing here tells which. */
static const struct {
    const char *name;
    sample_state state;
    bool is_in_win32u;
} WAITS[] = {
    {"NtWaitForAlertByThreadId", SAMPLE_ON_LOCK, false},
    {"NtWaitForKeyedEvent", SAMPLE_ON_LOCK, false},
    {"NtLockFile", SAMPLE_ON_LOCK, false},
    {"NtDelayExecution", SAMPLE_ON_SLEEP, false},
    {"NtCreateFile", SAMPLE_ON_FILE, false},
    {"NtOpenFile", SAMPLE_ON_FILE, false},
    {"NtReadFile", SAMPLE_ON_FILE, false},
    {"NtWriteFile", SAMPLE_ON_FILE, false},
    {"NtFlushBuffersFile", SAMPLE_ON_FILE, false},
    {"NtRemoveIoCompletion", SAMPLE_ON_POLL, false},
    {"NtRemoveIoCompletionEx", SAMPLE_ON_POLL, false},
    {"NtWaitForSingleObject", SAMPLE_ON_OTHER, false},
    {"NtWaitForMultipleObjects", SAMPLE_ON_OTHER, false},
    {"NtSignalAndWaitForSingleObject", SAMPLE_ON_OTHER, false},
    {"NtAlpcSendWaitReceivePort", SAMPLE_ON_OTHER, false},
    {"NtUserGetMessage", SAMPLE_ON_POLL, true},
    {"NtUserWaitMessage", SAMPLE_ON_POLL, true},
    {"NtUserMsgWaitForMultipleObjectsEx", SAMPLE_ON_POLL, true},
    {"NtGdiDdDDIWaitForVerticalBlankEvent", SAMPLE_ON_OTHER, true},
};

typedef struct {
    LONG exit_status;
    const NT_TIB *block;
    void *process, *thread;
    ULONG_PTR affinity;
    LONG priority, base_priority;
} thread_basics;

typedef LONG NTAPI query_thread_call(HANDLE, int, void *, ULONG, ULONG *);

struct thread_suspender {
    any_function *hold_off_exit, *allow_exit;
    query_thread_call *query_thread;
    uint64_t wait_stubs[ARRAYSIZE(WAITS)];
    HANDLE timer; /* or null */

    HANDLE thread;       /* or null. While it is open, no other thread gets its number */
    const NT_TIB *block; /* which has the bounds of the thread's stack, or of its fiber's */
    uint64_t registers[REGISTER_COUNT];
    uint64_t sp, pc;
};

thread_suspender *fwi_suspender_open(const char **trouble) {
    thread_suspender made = {
        .hold_off_exit = ntdll_function("RtlAcquirePebLock"),
        .allow_exit = ntdll_function("RtlReleasePebLock"),
        .query_thread = (query_thread_call *)ntdll_function("NtQueryInformationThread"),
    };
    if (!made.hold_off_exit || !made.allow_exit || !made.query_thread) {
        *trouble = "No stacks: this Windows lacks a call of ntdll.dll that the client needs.";
        return NULL;
    }
    HMODULE win32u = GetModuleHandleW(L"win32u.dll");
    for (size_t i = 0; i < ARRAYSIZE(WAITS); i++) {
        if (!WAITS[i].is_in_win32u) {
            made.wait_stubs[i] = (uintptr_t)ntdll_function(WAITS[i].name);
        } else if (win32u) {
            made.wait_stubs[i] = (uintptr_t)GetProcAddress(win32u, WAITS[i].name);
        }
    }
    thread_suspender *self = malloc(sizeof *self);
    if (self) {
        *self = made;
        self->timer = CreateWaitableTimerExW(NULL, NULL, FINE_TIMER, TIMER_ALL_ACCESS);
    }
    return self;
}

void fwi_suspender_close(thread_suspender *self) {
    fwi_suspender_follow(self, 0);
    if (self->timer) {
        CloseHandle(self->timer);
    }
    free(self);
}

void fwi_suspender_hurry(void) {
    SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_TIME_CRITICAL);
}

void fwi_suspender_sleep(thread_suspender *self, uint64_t ns) {
    LARGE_INTEGER from_now = {.QuadPart = -(LONGLONG)(ns / NS_PER_TIMER_UNIT)};
    if (self->timer && SetWaitableTimer(self->timer, &from_now, 0, NULL, NULL, FALSE)) {
        WaitForSingleObject(self->timer, INFINITE);
    } else {
        Sleep((DWORD)(ns / NS_PER_MS));
    }
}

bool fwi_suspender_follow(thread_suspender *self, uint32_t thread) {
    if (self->thread) {
        CloseHandle(self->thread);
    }
    DWORD rights = THREAD_SUSPEND_RESUME | THREAD_GET_CONTEXT | THREAD_QUERY_INFORMATION;
    self->thread = thread ? OpenThread(rights, FALSE, thread) : NULL;
    if (!self->thread) {
        return !thread || GetLastError() != ERROR_ACCESS_DENIED;
    }
    /* If it has ended, its number may have gone to a thread of any process. */
    thread_basics basics = {0};
    self->query_thread(self->thread, THREAD_BASIC_INFORMATION_CLASS, &basics, sizeof basics, NULL);
    self->block = basics.block;
    if (!basics.block || (uintptr_t)basics.process != GetCurrentProcessId() ||
        thread == GetCurrentThreadId()) {
        CloseHandle(self->thread);
        self->thread = NULL;
    }
    return true;
}

/* ExitProcess ends every other thread. If it ended this one between suspending and resuming, the
 * game would never finish its exit. It takes the lock of the process's environment block first, so
 * that is held through each sample. */
bool fwi_suspender_suspend(thread_suspender *self) {
    if (!self->thread) {
        return false;
    }
    self->hold_off_exit();
    if (SuspendThread(self->thread) == (DWORD)-1) {
        self->allow_exit();
        return false;
    }
    /* SuspendThread only asks. This returns once the thread has stopped. */
    CONTEXT context = {.ContextFlags = CONTEXT_CONTROL};
    context.ContextFlags |= CONTEXT_INTEGER;
    if (!GetThreadContext(self->thread, &context)) {
        fwi_suspender_resume(self);
        return false;
    }
    memcpy(self->registers, (char *)&context + offsetof(CONTEXT, Rax), sizeof self->registers);
    self->sp = context.Rsp;
    self->pc = context.Rip;
    return true;
}

void fwi_suspender_resume(thread_suspender *self) {
    ResumeThread(self->thread);
    self->allow_exit();
}

/* A stub ends with `syscall; ret`, and on Windows 8 the next one starts within STUB_BYTES. */
static sample_state state_at(const thread_suspender *self, uint64_t pc) {
    for (size_t i = 0; i < ARRAYSIZE(WAITS); i++) {
        uint64_t offset = pc - self->wait_stubs[i];
        if (self->wait_stubs[i] && offset < STUB_BYTES) {
            /* NOLINTNEXTLINE(performance-no-int-to-ptr): it came from GetProcAddress */
            const uint8_t *stub = (const uint8_t *)self->wait_stubs[i];
            uint64_t at = 2;
            while (at < offset && !(stub[at - 2] == 0x0f && stub[at - 1] == 0x05)) {
                at++;
            }
            if (at == offset && stub[at] == 0xc3) {
                return WAITS[i].state;
            }
        }
    }
    return SAMPLE_RUNNING;
}

/* The block's bounds are not enough: half way through a switch of fibers they are those of two
 * stacks. And the stack pointer may be in the guard page, which only its own thread may touch. */
static size_t copy_stack(const thread_suspender *self, uint64_t sp, stack_copy *copy) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): it came from a register */
    const volatile uint64_t *words = (const uint64_t *)sp;
    MEMORY_BASIC_INFORMATION pages;
    if (!VirtualQuery((const void *)words, &pages, sizeof pages) || pages.State != MEM_COMMIT ||
        pages.Protect & (PAGE_GUARD | PAGE_NOACCESS)) {
        return 0;
    }
    uint64_t end = (uintptr_t)pages.BaseAddress + pages.RegionSize;
    uint64_t base = (uintptr_t)self->block->StackBase;
    bool is_own_stack = sp >= (uintptr_t)self->block->StackLimit && sp < base && base <= end;
    size_t count = ((is_own_stack ? base : end) - sp) / sizeof *words;
    count = count < STACK_COPY_WORDS ? count : STACK_COPY_WORDS;
    if (!is_own_stack) {
        /* A coroutine that Windows was not told of. What lies above it may be freed meanwhile. */
        return ReadProcessMemory(GetCurrentProcess(), (const void *)words, copy->words,
                                 count * sizeof *words, NULL)
                   ? count
                   : 0;
    }
    /* Not memcpy, which a game's sanitizer replaces with one that objects to a whole stack. */
    for (size_t i = 0; i < count; i++) {
        copy->words[i] = words[i];
    }
    return count;
}

void fwi_suspender_copy(thread_suspender *self, stack_copy *copy) {
    copy->state = state_at(self, self->pc);
    memcpy(copy->registers, self->registers, sizeof self->registers);
    copy->known_registers = (UINT64_C(1) << REGISTER_COUNT) - 1;
    copy->address = self->sp - self->sp % sizeof(uint64_t);
    copy->word_count = copy_stack(self, copy->address, copy);
}
