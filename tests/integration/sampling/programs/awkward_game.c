/* awkward_game SCENE SECONDS: a game that does what samplers are known to trip over. Every fourth
 * frame is slow, so that its samples are unwound. It exits with 1 if a wait was cut short or
 * anything else went wrong, and prints the client's last error. */
#include "framewatch.h"
#include "planted_game.h"

#include <dlfcn.h>
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#define CHECK(condition)                                                                           \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            printf("line %d: %s\n", __LINE__, #condition);                                         \
            exit(1);                                                                               \
        }                                                                                          \
    } while (0)

enum {
    PAGE_BYTES = 4096,
    NOBODY = 65534,
};

static fw_client *fw;
static uint64_t end_ns;
static unsigned frame;

static void open_client(fw_client **client) {
    *client = fw_open(&(fw_options){.stacks = true, .target_fps = 100});
    CHECK(*client);
}

static bool goes_on(void) {
    return fw_now_ns() < end_ns || frame < 16;
}

static bool next_frame(void) {
    fw_frame(fw);
    frame++;
    return goes_on();
}

/* Needs almost no stack, and makes no system call. */
static void spin(void) {
    for (uint64_t until_ns = fw_now_ns() + (frame % 4 ? 1000000 : 25000000);
         fw_now_ns() < until_ns;) {
    }
}

static void work(void) {
    spin();
    for (int i = 0; i < 4; i++) {
        CHECK(usleep(frame % 4 ? 200 : 5000) == 0);
    }
}

static void play_plainly(void) {
    while (next_frame()) {
        work();
    }
}

/* With a guard on either side. */
static char *map_stack(size_t bytes) {
    char *start =
        mmap(NULL, bytes + 2 * (size_t)PAGE_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(start != MAP_FAILED && mprotect(start + PAGE_BYTES, bytes, PROT_READ | PROT_WRITE) == 0);
    return start + PAGE_BYTES;
}

static void run_fiber(size_t bytes, size_t mapped_bytes) {
    static ucontext_t caller, fiber;
    char *stack = map_stack(mapped_bytes);
    getcontext(&fiber);
    fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = bytes};
    fiber.uc_link = &caller;
    makecontext(&fiber, work, 0);
    swapcontext(&caller, &fiber);
    munmap(stack - PAGE_BYTES, mapped_bytes + 2 * (size_t)PAGE_BYTES);
}

static void play_fibers(void) {
    while (next_frame()) {
        run_fiber(65536, 65536);
    }
}

/* Less room than the kernel needs to deliver a signal. */
static void play_small_stacks(void) {
    while (next_frame()) {
        run_fiber(1024, PAGE_BYTES);
    }
}

static void play_on_signal_stack(size_t bytes, size_t mapped_bytes) {
    CHECK(sigaltstack(&(stack_t){.ss_sp = map_stack(mapped_bytes), .ss_size = bytes}, NULL) == 0);
    play_plainly();
    stack_t now;
    CHECK(sigaltstack(NULL, &now) == 0 && now.ss_size == bytes);
}

static void play_small_signal_stack(void) {
    play_on_signal_stack(8192, 8192);
}

static void play_tiny_signal_stack(void) {
    play_on_signal_stack(5120, 8192);
}

/* The two are the same size, so each is loaded where the other just was. */
static void play_libraries(void) {
    const char *const paths[] = {GAME_WITH_FP, GAME_WITHOUT_FP};
    const fw_id phases[] = {fw_phase(fw, "with"), fw_phase(fw, "without")};
    for (unsigned turn = 0; goes_on(); turn++) {
        void *library = dlopen(paths[turn % 2], RTLD_NOW);
        void *found = library ? dlsym(library, "play_frame") : NULL;
        play_frame_call *game;
        CHECK(found);
        memcpy(&game, &found, sizeof game);
        for (unsigned i = 0; i <= turn % 3 * 3; i++) {
            fw_begin(fw, phases[turn % 2]);
            CHECK(game(&(frame_plan){frame % 4 ? STALL_NONE : STALL_COMPUTE, 25000, 1000}) == 0);
            fw_end(fw, phases[turn % 2]);
            next_frame();
        }
        CHECK(dlclose(library) == 0);
    }
}

static void play_forks(void) {
    while (next_frame()) {
        work();
        pid_t child = fork();
        if (child == 0) {
            alarm(60);
            fw_frame(fw);
            spin();
            CHECK(dlopen(GAME_WITH_FP, RTLD_NOW));
            execlp("true", "true", (char *)NULL);
            _exit(1);
        }
        int status = 1;
        CHECK(waitpid(child, &status, 0) == child && status == 0);
    }
}

/* Each life ends in an exec while its timer runs. */
static void play_execs(void) {
    for (int i = 0; i < 8; i++) {
        next_frame();
        work();
    }
    fw_flush(fw, 60000);
    if (fw_now_ns() < end_ns) {
        char seconds[32];
        snprintf(seconds, sizeof seconds, "%f", (double)(int64_t)(end_ns - fw_now_ns()) / 1e9);
        execl("/proc/self/exe", "awkward_game", "execs", seconds, (char *)NULL);
        CHECK(false);
    }
}

/* It has no unwind table, puts rubbish in the frame pointer, counts down, and calls its argument.
 */
static void play_jit_code(void) {
#if defined(__x86_64__)
    static const uint8_t code[] = {0x55, 0xbd, 0x08, 0,    0,    0,    0xb9, 0,    0,   0x40,
                                   0,    0xff, 0xc9, 0x75, 0xfc, 0xff, 0xd7, 0x5d, 0xc3};
#else
    static const uint32_t code[] = {0xa9bf7bfd, 0xd280011d, 0xd2a00801, 0xf1000421,
                                    0x54ffffe1, 0xd63f0000, 0xa8c17bfd, 0xd65f03c0};
#endif
    while (next_frame()) {
        char *page = map_stack(PAGE_BYTES);
        memcpy(page, code, sizeof code);
        CHECK(mprotect(page, PAGE_BYTES, PROT_READ | PROT_EXEC) == 0);
        __builtin___clear_cache(page, page + sizeof code);
        void (*compiled)(void (*)(void));
        memcpy(&compiled, &page, sizeof compiled);
        compiled(work);
        munmap(page - PAGE_BYTES, 3 * (size_t)PAGE_BYTES);
    }
}

static void *play_a_while(void *unused) {
    for (unsigned left = 1 + frame % 7; left > 0; left--) {
        next_frame();
        work();
    }
    return unused;
}

static int count_files(void) {
    int count = 0;
    for (int file = 0; file < 1000; file++) {
        count += lseek(file, 0, SEEK_CUR) >= 0 || errno != EBADF;
    }
    return count;
}

static void play_threads(void) {
    int files = count_files();
    while (goes_on()) {
        pthread_t thread;
        pthread_attr_t small;
        pthread_attr_init(&small);
        pthread_attr_setstacksize(&small, (size_t)PTHREAD_STACK_MIN);
        CHECK(pthread_create(&thread, &small, play_a_while, NULL) == 0);
        pthread_join(thread, NULL);
        if (frame % 3 == 0) {
            play_a_while(NULL);
        }
    }
    CHECK(count_files() < files + 16);
}

static void play_closes(void) {
    while (goes_on()) {
        play_a_while(NULL);
        fw_close(fw);
        struct sigaction now;
        CHECK(sigaction(SIGURG, NULL, &now) == 0 && now.sa_handler == SIG_DFL);
        work();
        open_client(&fw);
    }
}

/* The second has no daemon, and comes and goes. */
static void play_two_clients(void) {
    char url[256];
    snprintf(url, sizeof url, "%s.absent", getenv("FRAMEWATCH_URL"));
    fw_options options = {.stacks = true, .url = url, .close_timeout_ms = 50};
    while (goes_on()) {
        fw_client *second = fw_open(&options);
        for (int i = 0; i < 10; i++) {
            next_frame();
            fw_frame(second);
            work();
        }
        fw_close(second);
    }
}

static void filter_calls(unsigned call, unsigned if_it_is, unsigned otherwise) {
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, if_it_is),
        BPF_STMT(BPF_RET | BPF_K, otherwise),
    };
    CHECK(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
          prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){4, rules}) == 0);
}

static _Atomic bool has_played;

/* Any call but the return from a signal ends the process. It counts, since a clock may be a call.
 */
static void *play_sealed_thread(void *unused) {
    fw_target_fps(fw, 10); /* so that the frames are on time */
    fw_frame(fw);
    filter_calls(SYS_rt_sigreturn, SECCOMP_RET_ALLOW, SECCOMP_RET_KILL_PROCESS);
    for (int frames = 0; frames < 100; frames++) {
        for (volatile int i = 0; i < 5000000; i++) {
        }
        fw_frame(fw);
    }
    for (has_played = true; has_played;) {
    }
    return unused;
}

static void play_sealed(void) {
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, play_sealed_thread, NULL) == 0);
    while (!has_played) {
        usleep(1000);
    }
}

/* As older containers do. */
static void refuse_reading_memory(void) {
    filter_calls(SYS_process_vm_readv, SECCOMP_RET_ERRNO | EPERM, SECCOMP_RET_ALLOW);
}

static void play_undumpable(void) {
    CHECK((getuid() != 0 || setuid(NOBODY) == 0) && prctl(PR_SET_DUMPABLE, 0) == 0);
    play_plainly();
}

static void play_as_nobody(void) {
    CHECK((getuid() != 0 || setuid(NOBODY) == 0) && prctl(PR_SET_DUMPABLE, 1) == 0);
    play_plainly();
}

int main(int count, char **arguments) {
    static const struct {
        const char *name;
        void (*play)(void);
        void (*prepare)(void);
    } scenes[] = {
        {"plain", play_plainly, NULL},
        {"fibers", play_fibers, NULL},
        {"small_stacks", play_small_stacks, NULL},
        {"small_signal_stack", play_small_signal_stack, NULL},
        {"tiny_signal_stack", play_tiny_signal_stack, NULL},
        {"libraries", play_libraries, NULL},
        {"forks", play_forks, NULL},
        {"execs", play_execs, NULL},
        {"jit_code", play_jit_code, NULL},
        {"threads", play_threads, NULL},
        {"closes", play_closes, NULL},
        {"two_clients", play_two_clients, NULL},
        {"sealed", play_sealed, NULL},
        {"container", play_fibers, refuse_reading_memory},
        {"undumpable", play_undumpable, NULL},
        {"nobody", play_as_nobody, NULL},
    };
    CHECK(count == 3);
    size_t i = 0;
    while (strcmp(scenes[i].name, arguments[1]) != 0) {
        CHECK(++i < sizeof scenes / sizeof *scenes);
    }
    if (scenes[i].prepare) {
        scenes[i].prepare();
    }
    end_ns = fw_now_ns() + (uint64_t)(int64_t)(strtod(arguments[2], NULL) * 1e9);
    open_client(&fw);
    CHECK(fw_flush(fw, 60000));
    scenes[i].play();
    CHECK(fw_flush(fw, 60000));
    fw_client_stats stats;
    fw_stats(fw, &stats);
    printf("%s", stats.last_error);
    return 0;
}
