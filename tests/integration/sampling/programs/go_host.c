/* go_host LIBRARY SECONDS: loads Go, which claims SIGURG, while the frame thread is sampled. */
#include "framewatch.h"

#include <dlfcn.h>
#include <stdlib.h>

int main(int count, char **arguments) {
    uint64_t end_ns = fw_now_ns() + strtoull(arguments[count - 1], NULL, 10) * 1000000000;
    fw_client *fw = fw_open(NULL);
    fw_frame(fw);
    for (uint64_t until_ns = fw_now_ns() + 100000000; fw_now_ns() < until_ns;) {
    }
    void *library = dlopen(arguments[1], RTLD_NOW);
    void *found = library ? dlsym(library, "GoWork") : NULL;
    void (*work)(int milliseconds);
    memcpy(&work, &found, sizeof work);
    for (int frame = 0; found && fw_now_ns() < end_ns; frame++) {
        fw_frame(fw);
        work(frame % 4 ? 1 : 40);
    }
    fw_close(fw);
    return found ? 0 : 1;
}
