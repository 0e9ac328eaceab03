#include "sampled_thread.h"

#include "own_memory.h"
#include "thread_probe.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    /* The game's own handlers may come to run there too. Pages that are not used cost nothing. */
    SIGNAL_STACK_BYTES = 1024 * 1024,
    GUARD_BYTES = 64 * 1024, /* the largest page */
    /* The kernel saves up to 3.5 KB of registers on x86-64, and 4.7 KB on aarch64. */
    SMALLEST_SIGNAL_STACK_BYTES = 6 * 1024,
    /* With no limit on the main thread's stack, its stated bounds take in the heap. The kernel
     * keeps at least twice this much free below its top. */
    LARGEST_STACK_BYTES = 64 * 1024 * 1024,
};

typedef struct thread_entry {
    sampled_thread thread;
    char *mapping; /* a guard and then the signal stack, if we gave it one */
    struct thread_entry *next;
} thread_entry;

static pthread_mutex_t entries_lock = PTHREAD_MUTEX_INITIALIZER;
static thread_entry *entries;
static pthread_key_t own_entry;
static _Atomic bool has_key;

static void forget_thread(void *argument) {
    thread_entry *entry = argument;
    if (fwi_forked()) {
        return;
    }
    pthread_mutex_lock(&entries_lock);
    thread_entry **link = &entries;
    while (*link != entry) {
        link = &(*link)->next;
    }
    *link = entry->next;
    pthread_mutex_unlock(&entries_lock);

    stack_t current;
    if (entry->mapping && sigaltstack(NULL, &current) == 0 &&
        (current.ss_sp != entry->mapping + GUARD_BYTES ||
         sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL) == 0)) {
        munmap(entry->mapping, GUARD_BYTES + SIGNAL_STACK_BYTES);
    }
    close(entry->thread.call_file);
    free(entry);
}

static void make_key(void) {
    has_key = pthread_key_create(&own_entry, forget_thread) == 0;
}

bool fwi_sampled_threads_prepare(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_key);
    return has_key;
}

/* A signal would otherwise land on whatever stack is in use, and a fiber's may be nearly full. */
static bool provide_signal_stack(thread_entry *entry) {
    stack_t current;
    if (sigaltstack(NULL, &current) != 0) {
        return false;
    }
    if (!(current.ss_flags & SS_DISABLE)) {
        return current.ss_size >= SMALLEST_SIGNAL_STACK_BYTES;
    }
    char *mapping = mmap(NULL, GUARD_BYTES + SIGNAL_STACK_BYTES, PROT_NONE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (mapping == MAP_FAILED) {
        return false;
    }
    entry->mapping = mapping;
    stack_t ours = {.ss_sp = mapping + GUARD_BYTES, .ss_size = SIGNAL_STACK_BYTES};
    return mprotect(ours.ss_sp, ours.ss_size, PROT_READ | PROT_WRITE) == 0 &&
           sigaltstack(&ours, NULL) == 0;
}

static void describe_thread(sampled_thread *thread) {
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        void *low = NULL;
        size_t bytes = 0;
        pthread_attr_getstack(&attributes, &low, &bytes);
        pthread_attr_destroy(&attributes);
        thread->stack_high = (uintptr_t)low + bytes;
        thread->stack_low =
            thread->stack_high - (bytes < LARGEST_STACK_BYTES ? bytes : LARGEST_STACK_BYTES);
    }
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    thread->blocked_signals = signal_bits(&blocked);
    thread->number = fwi_probe_this_thread();
    pthread_getcpuclockid(pthread_self(), &thread->cpu_clock);
    /* Unlike a path by number, this one is right in a PID namespace that has the outer /proc. */
    thread->call_file = open("/proc/thread-self/syscall", O_RDONLY | O_CLOEXEC);
}

uint32_t fwi_stack_probe_admit_thread(void) {
    if (!has_key) {
        return fwi_probe_this_thread(); /* no probe has opened */
    }
    thread_entry *entry = pthread_getspecific(own_entry);
    if (entry || fwi_forked()) {
        return entry ? entry->thread.number : 0;
    }
    int games_errno = errno;
    entry = calloc(1, sizeof *entry);
    if (entry && pthread_setspecific(own_entry, entry) == 0) {
        describe_thread(&entry->thread);
        entry->thread.has_room_for_signals = provide_signal_stack(entry);
        pthread_mutex_lock(&entries_lock);
        entry->next = entries;
        entries = entry;
        pthread_mutex_unlock(&entries_lock);
    } else {
        free(entry);
    }
    errno = games_errno;
    return fwi_probe_this_thread();
}

sampled_thread fwi_sampled_thread_find(uint32_t number) {
    sampled_thread found = {.call_file = -1};
    pthread_mutex_lock(&entries_lock);
    for (const thread_entry *entry = entries; entry && !found.number; entry = entry->next) {
        if (entry->thread.number == number) {
            found = entry->thread;
            found.call_file = fcntl(found.call_file, F_DUPFD_CLOEXEC, 0);
        }
    }
    pthread_mutex_unlock(&entries_lock);
    return found;
}

const sampled_thread *fwi_sampled_thread_self(void) {
    return pthread_getspecific(own_entry);
}

/* Not memcpy, which a game's sanitizer replaces with one that objects to reading a whole stack. */
__attribute__((no_sanitize("address", "thread"))) static void
copy_words(uint64_t *target, const volatile uint64_t *source, size_t count) {
    for (size_t i = 0; i < count; i++) {
        target[i] = source[i];
    }
}

void fwi_copy_stack(stack_copy *copy, const sampled_thread *thread, uint64_t address) {
    address -= address % sizeof(uint64_t);
    bool is_own_stack = address >= thread->stack_low && address < thread->stack_high;
    size_t bytes = sizeof copy->words;
    if (is_own_stack && thread->stack_high - address < bytes) {
        bytes = thread->stack_high - address;
    }
    if (is_own_stack && thread == fwi_sampled_thread_self()) {
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): it came from a register */
        copy_words(copy->words, (const uint64_t *)address, bytes / sizeof(uint64_t));
    } else {
        bytes = fwi_own_memory_read(copy->words, address, bytes);
    }
    copy->address = address;
    copy->word_count = bytes / sizeof(uint64_t);
}
