/* A Windows game with stacks on. Its argument is a list of scenes, none for all of them, or
 * "reopen". Each scene is a stall in a function stall_NAME, which comes several times among usual
 * frames. The game prints the frame of each, and fails if a wait was cut short or a result was
 * wrong. */
#include "framewatch.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <windows.h>

#define OWN_FRAME static __attribute__((noinline, noclone))
/* Keeps the call before it from becoming a jump. */
#define STAY() __asm__ volatile("" ::: "memory")

enum {
    STALL_MS = 120, /* long, so that a busy host changes nothing */
    STEADY_MS = 4,
    USUAL_FRAMES = 12,
    ROUNDS = 3,
    PLANTED_EXCEPTION = 0x20474343,
    PAGE_BYTES = 4096,
};

static fw_client *fw;
static int frame, failures;

static double now_ms(void) {
    return (double)fw_now_ns() / 1e6;
}

/* Not a function, which would be the culprit even if it were inlined. */
#define COMPUTE(ms)                                                                                \
    do {                                                                                           \
        for (double until_ms = now_ms() + (ms); now_ms() < until_ms;) {                            \
            for (volatile int turn = 0; turn < 200000; turn++) {                                   \
            }                                                                                      \
        }                                                                                          \
    } while (0)

static void expect(bool holds, const char *what) {
    if (!holds) {
        printf("wrong: %s\n", what);
        failures++;
    }
}

/* Windows may round a wait down by one tick of its timer, and wine does not. */
static void expect_whole_wait(double start_ms) {
    expect(now_ms() - start_ms > STALL_MS - 1, "a wait was cut short");
}

static void finish_thread(HANDLE thread) {
    WaitForSingleObject(thread, INFINITE);
    CloseHandle(thread);
}

/* ---- Running and waiting ---- */

static double cpu_ms(void) {
    FILETIME began, ended, kernel, user;
    GetThreadTimes(GetCurrentThread(), &began, &ended, &kernel, &user);
    return user.dwLowDateTime / 1e4;
}

/* It gets 80 ms of a CPU, however busy the host is. */
OWN_FRAME void stall_compute(void) {
    for (double end_ms = cpu_ms() + 80; cpu_ms() < end_ms;) {
        COMPUTE(STALL_MS);
    }
}

OWN_FRAME void stall_sleep(void) {
    double start_ms = now_ms();
    expect(SleepEx(STALL_MS, TRUE) == 0, "a sleep was alerted");
    expect_whole_wait(start_ms);
}

OWN_FRAME void stall_event(void) {
    HANDLE event = CreateEventW(NULL, FALSE, FALSE, NULL);
    double start_ms = now_ms();
    expect(WaitForSingleObject(event, STALL_MS) == WAIT_TIMEOUT, "a wait did not time out");
    expect_whole_wait(start_ms);
    CloseHandle(event);
}

static SRWLOCK lock = SRWLOCK_INIT;

static DWORD WINAPI hold_lock(void *held) {
    AcquireSRWLockExclusive(&lock);
    SetEvent(held);
    Sleep(STALL_MS);
    ReleaseSRWLockExclusive(&lock);
    return 0;
}

OWN_FRAME void stall_lock(void) {
    HANDLE held = CreateEventW(NULL, FALSE, FALSE, NULL);
    HANDLE holder = CreateThread(NULL, 0, hold_lock, held, 0, NULL);
    WaitForSingleObject(held, INFINITE);
    AcquireSRWLockExclusive(&lock);
    ReleaseSRWLockExclusive(&lock);
    finish_thread(holder);
    CloseHandle(held);
}

/* ---- Awkward stacks ---- */

static volatile size_t odd_bytes = 3000;

/* A frame of no fixed size needs a frame register. */
OWN_FRAME void stall_alloca(void) {
    volatile char *room = __builtin_alloca(odd_bytes);
    room[0] = 1;
    COMPUTE(STALL_MS);
}

/* Its callers lie beyond the copy. */
OWN_FRAME void stall_huge_frame(void) {
    volatile char room[300 * 1024];
    room[0] = 1;
    COMPUTE(STALL_MS);
    expect(room[0] == 1, "the stack changed");
}

/* NOLINTNEXTLINE(misc-no-recursion): it is there to grow the stack */
OWN_FRAME void descend(int pages) {
    volatile char room[PAGE_BYTES / 2];
    room[0] = 1;
    if (pages > 0) {
        descend(pages - 1);
    }
    expect(room[0] == 1, "the stack changed");
}

static void *main_fiber;

OWN_FRAME void WINAPI stall_fiber(void *argument) {
    (void)argument;
    descend(20); /* through its guard pages */
    COMPUTE(1);
    SwitchToFiber(main_fiber);
}

OWN_FRAME void run_fibers(void) {
    main_fiber = ConvertThreadToFiber(NULL);
    for (double end_ms = now_ms() + STALL_MS; now_ms() < end_ms;) {
        void *fiber = CreateFiberEx(PAGE_BYTES, (size_t)64 * 1024, 0, stall_fiber, NULL);
        SwitchToFiber(fiber);
        DeleteFiber(fiber);
    }
    ConvertFiberToThread();
}

OWN_FRAME void WINAPI bounce(void *argument) {
    (void)argument;
    for (;;) {
        SwitchToFiber(main_fiber);
    }
}

/* So that samples fall in the middle of a switch. */
OWN_FRAME void stall_switching(void) {
    main_fiber = ConvertThreadToFiber(NULL);
    void *fiber = CreateFiber(0, bounce, NULL);
    for (double end_ms = now_ms() + STALL_MS; now_ms() < end_ms;) {
        for (int i = 0; i < 10000; i++) {
            SwitchToFiber(fiber);
        }
    }
    DeleteFiber(fiber);
    ConvertFiberToThread();
}

OWN_FRAME void stall_coroutine(void) {
    COMPUTE(STALL_MS);
}

/* As libco does it: Windows is not told, and just above the stack is a page that cannot be read. */
OWN_FRAME void run_coroutine(void) {
    const size_t bytes = (size_t)16 * PAGE_BYTES;
    char *stack = VirtualAlloc(NULL, bytes + PAGE_BYTES, MEM_RESERVE, PAGE_NOACCESS);
    VirtualAlloc(stack, bytes, MEM_COMMIT, PAGE_READWRITE);
    __asm__ volatile("mov %%rsp, %%rbx; mov %0, %%rsp; call *%1; mov %%rbx, %%rsp"
                     :
                     : "S"(stack + bytes - 64), "D"(stall_coroutine)
                     : "rax", "rbx", "rcx", "rdx", "r8", "r9", "r10", "r11", "xmm0", "xmm1", "xmm2",
                       "xmm3", "xmm4", "xmm5", "memory", "cc");
    VirtualFree(stack, 0, MEM_RELEASE);
}

static LONG CALLBACK on_exception(EXCEPTION_POINTERS *exception) {
    expect(exception->ExceptionRecord->ExceptionCode == PLANTED_EXCEPTION, "a foreign exception");
    COMPUTE(1);
    return EXCEPTION_CONTINUE_EXECUTION;
}

OWN_FRAME void stall_exceptions(void) {
    void *handler = AddVectoredExceptionHandler(TRUE, on_exception);
    for (double end_ms = now_ms() + STALL_MS; now_ms() < end_ms;) {
        RaiseException(PLANTED_EXCEPTION, 0, 0, NULL);
    }
    RemoveVectoredExceptionHandler(handler);
}

/* ---- Code that comes and goes ---- */

OWN_FRAME void stall_jit(void) {
    /* push %rbp; mov %rcx,%rbp; 1: dec %rbp; jnz 1b; pop %rbp; ret */
    static const char loop[] = "\x55\x48\x89\xcd\x48\xff\xcd\x75\xfb\x5d\xc3";
    void *code = VirtualAlloc(NULL, PAGE_BYTES, MEM_COMMIT | MEM_RESERVE, PAGE_EXECUTE_READWRITE);
    void (*run)(long long);
    memcpy(code, loop, sizeof loop);
    memcpy(&run, &code, sizeof run);
    for (double end_ms = now_ms() + STALL_MS; now_ms() < end_ms;) {
        run(1000000);
    }
    VirtualFree(code, 0, MEM_RELEASE);
}

OWN_FRAME void run_library(HMODULE library) {
    ((void (*)(long long))(void (*)(void))GetProcAddress(library, "stall_library"))(500000);
    STAY();
}

/* A game that reloads its code needs the library to be gone when FreeLibrary returns. */
OWN_FRAME void stall_reload(void) {
    for (double end_ms = now_ms() + STALL_MS; now_ms() < end_ms;) {
        HMODULE library = LoadLibraryW(L"level.dll");
        run_library(library);
        FreeLibrary(library);
        expect(!GetModuleHandleW(L"level.dll"), "a library stayed loaded");
    }
}

OWN_FRAME void keep_library(void) {
    HMODULE library = LoadLibraryW(L"level.dll");
    for (double end_ms = now_ms() + 2 * STALL_MS; now_ms() < end_ms;) {
        run_library(library);
    }
}

/* ---- Frames ---- */

typedef struct {
    const char *name;
    void (*stall)(void);
    bool has_own_thread;
} scene;

OWN_FRAME void stall_thread(void) {
    COMPUTE(STALL_MS);
}

static const scene SCENES[] = {
    {"compute", stall_compute, false},   {"sleep", stall_sleep, false},
    {"lock", stall_lock, false},         {"event", stall_event, false},
    {"alloca", stall_alloca, false},     {"huge_frame", stall_huge_frame, false},
    {"fiber", run_fibers, false},        {"switching", stall_switching, false},
    {"coroutine", run_coroutine, false}, {"exceptions", stall_exceptions, false},
    {"jit", stall_jit, false},           {"reload", stall_reload, false},
    {"library", keep_library, false},    {"thread", stall_thread, true},
};

OWN_FRAME void steady_work(void) {
    COMPUTE(STEADY_MS);
}

OWN_FRAME void think(const scene *played) {
    played->stall();
    STAY();
}

OWN_FRAME DWORD WINAPI play_round(void *played) {
    for (int i = 0; i <= USUAL_FRAMES; i++) {
        steady_work();
        if (i == USUAL_FRAMES) {
            printf("frame %d is %s.\n", frame, ((const scene *)played)->name);
            think(played);
        }
        Sleep(16 - STEADY_MS);
        fw_frame(fw);
        frame++;
    }
    return 0;
}

/* The last client is still sampling as the process exits. */
static void open_and_close_clients(void) {
    for (int ms = 0; ms < 40; ms++) {
        fw_close(fw);
        fw = fw_open(&(fw_options){.stacks = 1});
        fw_frame(fw);
        COMPUTE(ms);
    }
    puts("exiting");
}

int main(int count, char **arguments) {
    if (count > 1 && strcmp(arguments[1], "reopen") == 0) {
        open_and_close_clients();
        return 0;
    }
    fw = fw_open(&(fw_options){.target_fps = 60, .stacks = 1});
    fw_frame(fw);
    for (const scene *played = SCENES; played < SCENES + ARRAYSIZE(SCENES); played++) {
        for (int i = 0; i < ROUNDS && (count < 2 || strstr(arguments[1], played->name)); i++) {
            if (played->has_own_thread) {
                finish_thread(CreateThread(NULL, 0, play_round, (void *)played, 0, NULL));
            } else {
                play_round((void *)played);
            }
        }
    }
    fw_flush(fw, 30000);
    fw_close(fw);
    return failures;
}
