/* unloader LIBRARY URL: loads the client as a plug-in would, unloads it while its threads run, and
 * exits without fw_close. */
#include "framewatch.h"

#include <dlfcn.h>
#include <unistd.h>

enum {
    TWO_BATCHES_US = 600000,
};

static void find(void *library, const char *name, void *function) {
    void *symbol = dlsym(library, name);
    memcpy(function, &symbol, sizeof symbol);
}

int main(int count, char **arguments) {
    void *library = count == 3 ? dlopen(arguments[1], RTLD_NOW) : NULL;
    if (!library) {
        return 2;
    }
    fw_client *(*open_sized)(const fw_options *, size_t);
    void (*frame)(fw_client *);
    bool (*flush)(fw_client *, uint32_t);
    find(library, "fw_open_sized", &open_sized);
    find(library, "fw_frame", &frame);
    find(library, "fw_flush", &flush);

    fw_client *fw = open_sized(&(fw_options){.url = arguments[2]}, sizeof(fw_options));
    frame(fw);
    frame(fw);
    bool flushed = flush(fw, 60000);
    dlclose(library);
    usleep(TWO_BATCHES_US);
    return flushed ? 0 : 1;
}
