#include "own_memory.h"

#include "thread_probe.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

/* For older containers and qemu-user, which refuse process_vm_readv. */
static int memory_file = -1;

size_t fwi_own_memory_read(void *target, uint64_t address, size_t bytes) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): only the kernel follows it */
    struct iovec to = {target, bytes}, from = {(void *)address, bytes};
    /* Not the C library's wrappers, which a sanitizer replaces. And not the process's id, which
     * stops working when the main thread exits. */
    long count = memory_file >= 0 ? syscall(SYS_pread64, memory_file, target, bytes, address)
                                  : syscall(SYS_process_vm_readv, fwi_probe_this_thread(), &to, 1L,
                                            &from, 1L, 0L);
    return count > 0 ? (size_t)count : 0;
}

static bool can_read(void) {
    int word;
    return fwi_own_memory_read(&word, (uintptr_t)&memory_file, sizeof word) == sizeof word;
}

/* A child must not be able to read its parent. */
static void close_in_child(void) {
    close(memory_file);
    memory_file = -1;
}

static void choose_way(void) {
    if (!can_read()) {
        memory_file = open("/proc/self/mem", O_RDONLY | O_CLOEXEC);
        pthread_atfork(NULL, NULL, close_in_child);
    }
}

bool fwi_own_memory_prepare(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose_way);
    return can_read();
}
