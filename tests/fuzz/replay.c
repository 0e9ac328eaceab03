/* Runs a fuzz target once on each file that is named, in a build without libFuzzer. */
#include "alloc.h"
#include "fuzz_checks.h"

#include <stdio.h>
#include <sys/stat.h>

int main(int argc, char **argv) {
    HOLDS(argc > 1);
    for (int i = 1; i < argc; i++) {
        fprintf(stderr, "%s\n", argv[i]);
        FILE *file = fopen(argv[i], "rb");
        struct stat status;
        HOLDS(file && fstat(fileno(file), &status) == 0);
        /* No larger than the input, so that a sanitizer sees a read past its end. */
        size_t length = (size_t)status.st_size;
        uint8_t *bytes = alloc_zeroed(length, 1);
        HOLDS(fread(bytes, 1, length, file) == length);
        fclose(file);
        LLVMFuzzerTestOneInput(bytes, length);
        free(bytes);
    }
    return 0;
}
