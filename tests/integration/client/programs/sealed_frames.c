/* sealed_frames URL [CHEAT]: plays frames on a thread that is killed at any system call, and counts
 * that thread's allocations and locks. CHEAT is `call`, `lock` or `allocate`, to show that each
 * would be caught. Exits with 0 if the frames were clean, and 1 if not. */
#include "framewatch.h"

#include <dlfcn.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    FRAMES = 30000, /* enough to fill the ring, so dropping is covered too */
    STALLS = 3,     /* a sealed thread takes no reading, even of a slow frame */
    STALL_NS = 60000000,
    CANNOT_SEAL = 77,
};

static _Thread_local bool sealed;
static atomic_int offences;
static atomic_bool played;
static const char *cheat = "";

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t size);

void *malloc(size_t size) {
    offences += sealed;
    return __libc_malloc(size);
}

void *calloc(size_t nmemb, size_t size) {
    offences += sealed;
    return __libc_calloc(nmemb, size);
}

void *realloc(void *ptr, size_t size) {
    offences += sealed;
    return __libc_realloc(ptr, size);
}

static int (*real_lock)(pthread_mutex_t *);

int pthread_mutex_lock(pthread_mutex_t *mutex) {
    offences += sealed;
    if (!real_lock) {
        void *symbol = dlsym(RTLD_NEXT, "pthread_mutex_lock");
        memcpy(&real_lock, &symbol, sizeof symbol);
    }
    return real_lock(mutex);
}

/* Where the kernel's clock cannot be read from user space, reading it is the one call allowed. */
static bool seal_thread(bool allow_clock) {
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_exit, 2, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, allow_clock ? SYS_clock_gettime : SYS_exit, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_THREAD),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog program = {sizeof rules / sizeof *rules, rules};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

static atomic_bool clock_needs_kernel = true;

static void *probe_clock(void *unused) {
    if (!seal_thread(false)) {
        exit(CANNOT_SEAL);
    }
    clock_needs_kernel = fw_now_ns() == 0;
    syscall(SYS_exit, 0);
    return unused;
}

static void play_everything(fw_client *fw, int frame, fw_id phase, fw_id track) {
    char text[FW_HUD_TEXT_BYTES];
    fw_hud_summary hud;
    fw_frame_at(fw, fw_now_ns());
    fw_end(fw, phase);
    fw_begin(fw, track);
    fw_track_add(fw, track, 1000);
    fw_track_add_to(fw, track, fw_frame_number(fw) - 3, 1000);
    FW_PHASE(fw, "update");
    fw_begin_named(fw, "");
    fw_gc(fw, 1000, 1);
    fw_marker(fw, "marker");
    (frame % 2 ? fw_section : fw_section_loading)(fw, "section");
    fw_section_end(fw);
    fw_hud_begin(fw);
    fw_hud(fw, &hud);
    fw_hud_text(fw, text, sizeof text);
    fw_hud_end(fw);
    fw_busy_end(fw);
}

static void play_standard(fw_client *fw, fw_id phase, fw_id counter) {
    fw_frame(fw);
    fw_begin(fw, phase);
    fw_end(fw, phase);
    fw_set(fw, counter, 1);
    fw_allocs(fw, 1);
    fw_heap(fw, 1, 2, 3);
}

/* Long enough for the sender to look, and for the frame to be slow. */
static void stall(void) {
    for (uint64_t start_ns = fw_now_ns(); fw_now_ns() - start_ns < STALL_NS;) {
    }
}

/* The first client has no track, so its frames take the short path. */
static void *play(void *argument) {
    fw_client **clients = argument;
    fw_id phases[] = {fw_phase(clients[0], "update"), fw_phase(clients[1], "update")};
    fw_id counter = fw_counter(clients[0], "draws"), track = fw_track(clients[1], "gpu");
    sealed = seal_thread(clock_needs_kernel);
    for (int frame = 0; frame < FRAMES; frame++) {
        play_standard(clients[0], phases[0], counter);
        if (frame < STALLS) {
            stall();
        }
        play_everything(clients[1], frame, phases[1], track);
    }
    if (strcmp(cheat, "call") == 0) {
        getppid();
    } else if (strcmp(cheat, "lock") == 0) {
        fw_phase(clients[0], "new");
    } else if (strcmp(cheat, "allocate") == 0) {
        cheat = strdup(cheat);
    }
    played = sealed;
    syscall(SYS_exit, 0);
    return NULL;
}

int main(int count, char **arguments) {
    cheat = count > 2 ? arguments[2] : "";
    fw_options options = {.url = arguments[1]};
    fw_client *clients[] = {fw_open(&options), fw_open(&options)};
    pthread_t thread;
    pthread_create(&thread, NULL, probe_clock, NULL);
    pthread_join(thread, NULL);
    pthread_create(&thread, NULL, play, clients);
    pthread_join(thread, NULL);
    return played && offences == 0 && fw_frame_number(clients[1]) == FRAMES - 1 ? 0 : 1;
}
